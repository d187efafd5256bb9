/* Files and folders. What returns false leaves the reason in errno. */
#ifndef RUNNER_OS_FILE_H
#define RUNNER_OS_FILE_H

#include "core/base/input.h"
#include "core/base/output.h"
#include "runner/os/strvec.h"

#include <limits.h>

/* A path from a printf format, which lasts to the end of the block. Dies if it is too long. */
#define PATH_OF(...) path_format((char[PATH_MAX]){ 0 }, __VA_ARGS__)
PRINTF_LIKE(2, 3) char *path_format(char into[PATH_MAX], const char *format, ...);

/* These add to the buffer. */
bool file_read(const char *path, struct buffer *contents);
bool fd_read_all(int fd, struct buffer *contents);

/* Replaces what the buffer holds. Dies on failure. */
void xfile_read(const char *path, struct buffer *contents);

/* Whether the file can be read, and holds just this text. */
bool file_has_text(const char *path, struct slice text);

bool fd_write_all(int fd, struct slice text);

/* Writes a file that must not exist yet. */
bool file_create(const char *path, struct slice contents);

/* Replaces the file whole or not at all, and makes the folders above it. Dies on failure. */
void file_replace(const char *path, struct slice contents);

/* The same for a file that the user names: a link is written through, and not replaced. */
void file_overwrite(const char *path, struct slice contents);

/* Lets whoever may read a plain file run it, and leaves a device alone. Dies on failure. */
void file_make_executable(const char *path);

/* Makes the folders above a path. Dies on failure. */
void folder_make_parents(const char *path);

bool file_exists(const char *path);
bool file_is_regular(const char *path);
bool folder_exists(const char *path);

/* Adds the names that do not start with a dot, in byte order. A missing folder has none. */
void folder_list(const char *path, struct strvec *names);
size_t folder_count(const char *path);

/* Whether a program of this name can be started, by its path or through PATH. */
bool program_exists(const char *name);

/* This program's own file, and the folder that holds it. The caller frees them. */
char *own_path(void);
char *own_folder(void);

/* Returns TMPDIR, or /tmp. */
const char *temporary_folder(void);

/* Opens an empty, nameless file there, for what may be too large for memory. Returns -1 if not. */
int temporary_file(void);

/* A nameless file in memory that holds `contents`, open at its start. Dies on failure. */
int memory_file(struct slice contents);

/* A path by which a child can open one of this process's files. The caller frees it. */
char *fd_path(int fd);

/* `*fd` must outlive the stream. */
struct stream stream_of_fd(int *fd);

/* Output that goes to stdout, and dies if it cannot. Flush it, then free its buffer. */
struct output output_to_stdout(void);

/* Dies unless all that was printed has been written. */
void stdout_flush(void);

/* Call this first. It keeps a closed stdin, stdout or stderr from being reused for another file. */
void reserve_standard_streams(void);

/* Dies because stdout could not be written: quietly if its reader has only gone away. */
_Noreturn void die_of_stdout(void);

#endif
