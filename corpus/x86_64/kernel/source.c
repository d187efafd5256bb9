struct notifier {
	struct notifier *next;
	int (*call)(unsigned long event);
};

struct notifier *chain;
unsigned long events_sent;

int notify(unsigned long event)
{
	__atomic_fetch_add(&events_sent, 1, __ATOMIC_RELAXED);
	for (struct notifier *n = chain; n; n = n->next)
		if (n->call(event) < 0)
			return -1;
	return 0;
}

__asm__(".text\n"
	"__fentry__: ret\n"
	"__x86_return_thunk: ret; int3\n"
	"__x86_indirect_thunk_rax: call 1f; int3; 1: mov %rax, (%rsp); ret");
