/*
 * A subject is whatever turns a listing into annotation. Each kind is a table of operations, and
 * nothing outside this folder asks which kind it has.
 */
#ifndef RUNNER_SUBJECT_SUBJECT_H
#define RUNNER_SUBJECT_SUBJECT_H

#include "runner/judge/verify.h"
#include "runner/os/child.h"
#include "runner/os/options.h"
#include "runner/subject/terms.h"

enum job_state {
	JOB_NOT_RUN, /* yet, or because the subject hung on an earlier job */
	JOB_DONE,
	JOB_REFUSED,
	JOB_CRASHED,
	JOB_HUNG,
	JOB_NOT_STARTED,
};

/* One listing in one view. */
struct job {
	/* The caller sets these, and they are borrowed. Use absolute paths. */
	const char *path;	     /* a plain listing */
	const char *arch;	     /* or NULL, if the listing names it */
	const struct strvec *flags;  /* a view's, or NULL; only the default view has records */
	bool as_json;		     /* whatever format the flags choose */
	struct listing_request file; /* if it has a path, it is read in place of `path` */
	const char *name;	     /* for reports */
	const char *case_name;	     /* NULL outside a corpus */
	const char *view;	     /* its name, which is DEFAULT_VIEW without flags */
	bool is_other_dialect;	     /* see struct record */
	const char *object;	     /* the ELF file that the listing is of, or NULL */
	bool is_excerpt;	     /* no run of objdump on that gives these very rows */
	struct verdict *verdict;     /* adds up the records; or NULL */
	void (*observe)(void *context, const struct record *record); /* sees each; or NULL */
	void *context;
	struct trace_check trace; /* if it has a trace, the records are held against that */

	char *own_listing;	   /* what another parser reads, if that is not `path` */
	struct strvec environment; /* and what it is told */

	enum job_state state;
	char *failure; /* "crashed: Segmentation fault"; NULL if it is done or not run */
	bool has_text;
	struct outcome outcome; /* of `annotate`; `out` is the text */

	/* subject_read() sets these too. */
	bool has_records;   /* a subject may give only text */
	bool is_judged;	    /* the whole listing was; otherwise see job_complain() */
	struct error error; /* why not */
	struct score score;
	struct records records; /* with READ_AND_KEEP */
};

struct jobs {
	struct job *items;
	size_t count;
	size_t capacity;
};

enum read_flag {
	READ_AND_KEEP = 1 << 0,	  /* keep the records, and the text of a subject that has views */
	READ_UNTIL_HANG = 1 << 1, /* stop after a hang, since hundreds of them take hours */
	READ_APART = 1 << 2,	  /* even this build runs in a child first, since it may crash */
};

struct subject {
	const struct subject_ops *ops;
	char *name;		  /* as --subject takes it */
	struct strvec command;	  /* empty for this build itself */
	const char *folder;	  /* to run in, or NULL; borrowed */
	const char *keep;	  /* a folder to leave its inputs in, or NULL; borrowed */
	const char *disassembler; /* "llvm" or "capstone"; NULL for objdump */
	unsigned int seconds;	  /* for each run; 0 for the default */
	struct terms terms;	  /* if it takes them */
	unsigned int parallel;	  /* at least 1 */
	const char *only_view; /* of a subject's extra views, the one to run, or ""; NULL for all */
	bool in_target_order;  /* its recordings have the code's byte order, and not this host's */
	bool may_be_broken;    /* if it does not work at all, each job fails and xanno goes on */

	/* These last from subject_start() to subject_stop(). */
	void *state;
	char *version;		 /* "6.1.187"; of a subject that tells none, its command */
	enum job_state breakage; /* how it fails if it does not work at all, and why */
	char *why_broken;
};

/* One fault that a subject shows on a small listing. */
struct script_request {
	const char *path;
	const char *arch;	       /* or NULL */
	const char *what;	       /* its description */
	uint64_t line;		       /* of its row in the listing */
	const struct records *against; /* if it is a difference, the other subject's; or NULL */
	bool exact;
	const char *view; /* if it is in an extra one */
};

struct subject_ops {
	const char *kind;	     /* "perf", as in "perf:PROG" and in reports */
	const char *make_arguments;  /* to build it in its own tree; NULL if it is never built */
	unsigned int bisect_seconds; /* a time limit where each bad commit may hang; or 0 */
	bool takes_arguments;	     /* what follows the colon is a command line, and not a path */
	bool takes_terms;	     /* it gives some keys of xanno's JSON; see terms.h */
	bool has_views;		/* it takes annotate's flags, and its text is fit for a golden */
	bool is_scored;		/* it has known faults, so it gets a scorecard and a baseline */
	bool has_own_baselines; /* golden/KIND has one for each version, and --KIND names it */
	bool has_extra_views;	/* some of its records have a `view` */
	bool can_keep;		/* it can leave its inputs in `keep` */
	bool has_disassemblers; /* it can read the bytes with a library, in place of objdump */

	/* With views: runs `xanno annotate` in a forked child. NULL starts the command instead. */
	int (*annotate)(void *argv);

	/* Gives each job's records to job_sink(). `flags` is a mask of enum read_flag. */
	void (*read)(struct subject *subject, struct jobs *jobs, unsigned int flags);

	/*
	 * For read_per_listing(). The first is optional, comes before a job runs, and may set its
	 * error. The second judges it; `json` is the run that printed its JSON, which may be
	 * itself.
	 */
	bool (*prepare)(const struct subject *subject, struct job *job);
	void (*judge)(const struct subject *subject, struct job *job, const struct job *json,
		      unsigned int flags);

	/* Optional. Sets `out` to a shell script that tests for the fault by itself, or dies. */
	void (*write_script)(struct subject *subject, const struct script_request *request,
			     struct buffer *out);

	/* Optional. The first sets `state`. Either it or `read` may call subject_is_broken(). */
	void (*start)(struct subject *subject);
	void (*stop)(struct subject *subject);
};

/* What the command line says of the subject. Any string may be NULL. */
struct subject_options {
	const char *name;
	const char *perf;
	const char *baseline;
	const char *keep;
	const char *terms[TERM_COUNT];
	unsigned int disassembler; /* 0 for objdump, 1 for LLVM, 2 for capstone */
	unsigned int seconds;
	unsigned int jobs;
};

extern const struct subject_ops self_ops, xanno_ops, perf_ops, json_ops;

/* A hidden command, which only xanno starts: see perf/replay.h. */
extern const struct command replay_command;

/* Whether the text is "self", or starts with a kind and a colon. */
bool subject_is_named_by(const char *text);

/* The subject that the options name. Dies on a mistake, such as an option that it does not take. */
struct subject subject_of(const struct subject_options *options);

/* The same, and a second subject if `other` names one. Then either may take an option. */
void subjects_of(const struct subject_options *options, const char *other, struct subject *first,
		 struct subject *second);
void subject_free(struct subject *subject);

/* Reading starts a subject by itself. Stop it before its program or its `keep` changes. */
void subject_start(struct subject *subject);
void subject_stop(struct subject *subject);

/* For a subject that has views or takes terms: gets each job's output, in a process of its own. */
void subject_run(const struct subject *subject, struct jobs *jobs);

/* Judges the very text that subject_run() got, in each job's view. Failed jobs are left alone. */
void subject_judge_views(const struct subject *subject, struct jobs *jobs);

/* Gets and judges each job's records. `flags` is a mask of enum read_flag. */
void subject_read(struct subject *subject, struct jobs *jobs, unsigned int flags);

/*
 * Prints a verdict on the subject: its scorecard, or else its faults and then `counts`. Returns the
 * exit status, where a fault outranks the trouble that some listing gave.
 */
enum status subject_report(const struct subject *subject, const struct verdict *verdict,
			   const struct buffer *counts, bool troubled);

/* That exit status alone. Dies if nothing was judged. */
enum status subject_conclude(const struct subject *subject, const struct verdict *verdict,
			     bool troubled);

/* Adds the faults by cause. A scorecard gives each this many examples. */
void subject_add_faults(const struct subject *subject, const struct verdict *verdict,
			size_t examples, struct buffer *out);

/* Judges a job that has failed: each function of its listing crashed, timed out or is missing. */
void job_count_failure(struct job *job, unsigned int flags);

/* Returns whether the job was not judged, after printing why if that has not been done. */
bool job_complain(const struct job *job);

/* Adds "annotate --arch A VIEW-FLAGS FILE". */
void job_add_argv(const struct job *job, struct strvec *argv);

/* The listing that a job names. */
struct listing_request job_request(const struct job *job);

/* A job, not yet run, for the same listing and view with --format=json. */
struct job job_as_json(const struct job *job);

/* Takes over the reason. */
void job_fail(struct job *job, enum job_state state, char *reason);
void job_free(struct job *job);
void jobs_free(struct jobs *jobs);

/* The rest is for the operations. */
struct record_sink job_sink(struct job *job, unsigned int flags);

/* The plain listing that a program was given, which for a user's file is a copy. */
struct listing_request job_plain_request(const struct job *job);

/* Dies, unless the subject may be broken. Takes over the reason. */
void subject_is_broken(struct subject *subject, enum job_state how, char *reason);

#endif
