/* A folder that lasts for one test, and files in it. */
#ifndef UTC_SCRATCH_H
#define UTC_SCRATCH_H

/* For cmocka_unit_test_setup_teardown. The folder is the working folder in between. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

/* Makes the folders above the file too. */
void scratch_write(const char *path, const char *text);

#endif
