/* Tells utc-gather which files the process has loaded, so that it can keep a copy of the build. */
#ifndef UTC_LAYER_LOADED_FILES_H
#define UTC_LAYER_LOADED_FILES_H

/* Both do nothing unless UTC_LOADED is set. The first appends the program's path and the
 * process's memory map to the file that it names, with ".PID" added. */
void loaded_files_report(void);
/* The same at the first, second, fourth, eighth submit and so on: a library may be loaded late,
 * and a process may be killed before it destroys its device. */
void loaded_files_count_submit(void);

#endif
