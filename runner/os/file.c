#include "runner/os/file.h"

#include "core/base/memory.h"
#include "runner/os/message.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_format(char into[PATH_MAX], const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(into, PATH_MAX, format, arguments);
	va_end(arguments);
	if (length >= PATH_MAX)
		die("%.80s...: %s", into, strerror(ENAMETOOLONG));
	return into;
}

bool fd_read_all(int fd, struct buffer *contents)
{
	for (;;) {
		buffer_reserve(contents, 4096);

		const ssize_t count = read(fd, contents->text + contents->length,
					   contents->capacity - contents->length - 1);

		if (count <= 0)
			return count == 0;
		contents->length += (size_t)count;
	}
}

bool file_read(const char *path, struct buffer *contents)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;

	const bool whole = fd_read_all(fd, contents);

	close(fd);
	return whole;
}

void xfile_read(const char *path, struct buffer *contents)
{
	contents->length = 0;
	if (!file_read(path, contents))
		die("%s: %s", path, strerror(errno));
}

bool file_has_text(const char *path, struct slice text)
{
	struct buffer contents = { 0 };
	const bool has = file_read(path, &contents) && slice_equal(buffer_slice(&contents), text);

	buffer_free(&contents);
	return has;
}

bool fd_write_all(int fd, struct slice text)
{
	while (text.length) {
		const ssize_t count = write(fd, text.text, text.length);

		if (count < 0)
			return false;
		text = slice_skip(text, (size_t)count);
	}
	return true;
}

void folder_make_parents(const char *path)
{
	char *folder = xstrdup(path);

	for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (!folder_exists(folder) && mkdir(folder, 0777) != 0 && errno != EEXIST)
			die("%s: %s", folder, strerror(errno));
	}
	free(folder);
}

static bool open_and_write(const char *path, int flags, struct slice contents)
{
	const int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);

	return fd >= 0 && fd_write_all(fd, contents) && close(fd) == 0;
}

bool file_create(const char *path, struct slice contents)
{
	return open_and_write(path, O_CREAT | O_EXCL, contents);
}

void file_replace(const char *path, struct slice contents)
{
	struct stat status;

	/* A device or a FIFO cannot be replaced, only written to. */
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
		if (!open_and_write(path, 0, contents))
			die("%s: cannot write: %s", path, strerror(errno));
		return;
	}

	/* Commands skip names that start with a dot, so what a kill leaves behind does no harm. */
	const char *name = path_base(slice_of(path)).text;
	const char *temporary =
		PATH_OF("%.*s.%s.%d.tmp", (int)(name - path), path, name, (int)getpid());
	sigset_t all;
	sigset_t before;

	folder_make_parents(path);
	/* Ctrl-C waits until the temporary file is gone. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (!file_create(temporary, contents) || rename(temporary, path) != 0) {
		const int reason = errno;

		unlink(temporary);
		die("%s: cannot write: %s", path, strerror(reason));
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}

void file_overwrite(const char *path, struct slice contents)
{
	struct stat status;

	if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
		file_replace(path, contents);
	else if (!open_and_write(path, O_CREAT | O_TRUNC, contents))
		die("%s: cannot write: %s", path, strerror(errno));
}

void file_make_executable(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0 ||
	    (S_ISREG(status.st_mode) &&
	     chmod(path, (status.st_mode | (status.st_mode & 0444) >> 2) & 07777) != 0))
		die("%s: cannot make it executable: %s", path, strerror(errno));
}

bool file_exists(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool folder_exists(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void folder_list(const char *path, struct strvec *names)
{
	struct dirent **entries = NULL;
	/* The program never sets a locale, so this sorts by bytes. */
	const int count = scandir(path, &entries, NULL, alphasort);

	if (count < 0 && errno != ENOENT && errno != ENOTDIR)
		die("%s: %s", path, strerror(errno));
	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			strvec_add(names, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
}

size_t folder_count(const char *path)
{
	struct strvec names = { 0 };

	folder_list(path, &names);

	const size_t count = names.count;

	strvec_free(&names);
	return count;
}

bool program_exists(const char *name)
{
	const char *search = getenv("PATH");
	bool found = false;

	if (strchr(name, '/'))
		return access(name, X_OK) == 0;
	while (search && *search && !found) {
		const size_t length = strcspn(search, ":");

		found = access(PATH_OF("%.*s/%s", (int)length, search, name), X_OK) == 0;
		search += length + (search[length] == ':');
	}
	return found;
}

static char *xrealpath(const char *link)
{
	char *path = realpath(link, NULL);

	if (!path)
		die("%s: %s", link, strerror(errno));
	return path;
}

char *own_path(void)
{
	return xrealpath("/proc/self/exe");
}

char *fd_path(int fd)
{
	char *folder = xrealpath("/proc/self/fd");
	char *path = xasprintf("%s/%d", folder, fd);

	free(folder);
	return path;
}

char *own_folder(void)
{
	char *path = own_path();

	*strrchr(path, '/') = '\0';
	return path;
}

const char *temporary_folder(void)
{
	const char *chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : "/tmp";
}

int temporary_file(void)
{
	char *path = PATH_OF("%s/xanno-XXXXXX", temporary_folder());
	const int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	return fd;
}

int memory_file(struct slice contents)
{
	const int fd = memfd_create("xanno", MFD_CLOEXEC);

	if (fd < 0 || !fd_write_all(fd, contents) || lseek(fd, 0, SEEK_SET) != 0)
		die("cannot make a temporary file: %s", strerror(errno));
	return fd;
}

static size_t read_fd(void *context, char *into, size_t size, struct error *error)
{
	const ssize_t count = read(*(const int *)context, into, size);

	if (count >= 0)
		return (size_t)count;
	error_set(error, 0, "%s", strerror(errno));
	return 0;
}

struct stream stream_of_fd(int *fd)
{
	return (struct stream){ read_fd, fd };
}

void die_of_stdout(void)
{
	if (errno == EPIPE)
		give_up();
	die("cannot write the output: %s", strerror(errno));
}

void stdout_flush(void)
{
	if (fflush(stdout) != 0 || ferror(stdout))
		die_of_stdout();
}

void reserve_standard_streams(void)
{
	/* Reading or writing an O_PATH descriptor fails with EBADF, as it did while closed. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH) != fd)
			die("cannot reserve descriptor %d: %s", fd, strerror(errno));
}

static void write_stdout(void *context, struct slice text)
{
	(void)context;
	if (!fd_write_all(STDOUT_FILENO, text))
		die_of_stdout();
}

struct output output_to_stdout(void)
{
	return (struct output){ .write = write_stdout };
}
