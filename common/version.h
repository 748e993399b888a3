#ifndef UTC_VERSION_H
#define UTC_VERSION_H

#define UTC_VERSION "0.1.0"

#endif
