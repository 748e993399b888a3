/* A result as the JSON that the page's scripts read. It is no stable format. */
#ifndef UTC_HTML_DATA_H
#define UTC_HTML_DATA_H

#include <stdio.h>

/* The context is a struct result. */
void html_data_write(FILE *out, const void *context);

#endif
