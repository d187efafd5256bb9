/*
 * A module for the throw-away guests of `make check-kernel`. Writing "spin" to /proc/pump runs a
 * loop full of sites that the kernel patches. Each other word makes one kind of fault.
 */
#include <linux/fs.h>
#include <linux/jump_label.h>
#include <linux/list.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/refcount.h>
#include <linux/static_call.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

struct tank {
	long level;
	struct list_head node;
};

static DEFINE_STATIC_KEY_FALSE(pump_is_primed);
static atomic_t strokes;

/* These are volatile, so that the compiler cannot see the faults coming. */
static void *volatile nowhere;
static long (*volatile no_valve)(long);

static noinline long pump_trickle(long level)
{
	return level + 1;
}

static noinline long pump_gush(long level)
{
	return level * 33 + hweight_long(level);
}

DEFINE_STATIC_CALL(pump_flow, pump_trickle);
static long (*volatile valve)(long) = pump_trickle;

static noinline long pump_spin(void)
{
	long level = 0;

	for (int i = 0; i < 1000000; i++) {
		unsigned long flags;

		local_irq_save(flags);
		atomic_inc(&strokes);
		local_irq_restore(flags);
		if (static_branch_unlikely(&pump_is_primed))
			level = static_call(pump_flow)(level);
		level = valve(level);
	}
	return level;
}

static noinline long pump_sum(const struct tank *tanks, size_t count)
{
	long sum = 0;

	while (count--) {
		sum += tanks[count].level;
		if (sum > 99)
			pr_info("the tanks are full\n");
	}
	return sum;
}

static noinline long pump_unlink(void)
{
	struct tank tank = { .node = { LIST_POISON1, &tank.node } };

	barrier_data(&tank);
	list_del(&tank.node);
	return 0;
}

static noinline long pump_obey(const char *word)
{
	refcount_t users = REFCOUNT_INIT(0);
	loff_t position = 0;
	char byte;

	if (sysfs_streq(word, "spin"))
		return pump_spin();
	if (sysfs_streq(word, "null"))
		return pump_sum(nowhere, strlen(word));
	if (sysfs_streq(word, "read"))
		return kernel_read(nowhere, &byte, 1, &position);
	if (sysfs_streq(word, "call"))
		return no_valve(1) + 1;
	if (sysfs_streq(word, "unlink"))
		return pump_unlink();
	if (sysfs_streq(word, "refcount"))
		refcount_inc(&users);
	if (sysfs_streq(word, "wild"))
		mutex_lock((struct mutex *)0xdead000000000100);
	if (sysfs_streq(word, "iput"))
		iput(nowhere + 8);
	WARN_ON(sysfs_streq(word, "warn"));
	BUG_ON(sysfs_streq(word, "bug"));
	return 0;
}

static ssize_t pump_write(struct file *file, const char __user *text, size_t size, loff_t *position)
{
	static volatile long result;
	char word[16] = "";

	if (copy_from_user(word, text, min(size, sizeof(word) - 1)))
		return -EFAULT;
	result = pump_obey(word);
	return size;
}

static const struct proc_ops pump_operations = { .proc_write = pump_write };

static int __init pump_start(void)
{
	/* On s390 address 0 is mapped, so a page that has been freed stands in for it. */
	if (IS_ENABLED(CONFIG_S390)) {
		nowhere = vmalloc(PAGE_SIZE);
		vfree(nowhere);
	}
	static_branch_enable(&pump_is_primed);
	static_call_update(pump_flow, pump_gush);
	return proc_create("pump", 0200, NULL, &pump_operations) ? 0 : -ENOMEM;
}

module_init(pump_start);
MODULE_DESCRIPTION("Patched code and faults, for testing xanno");
/* The kernel gives static keys and static calls to no other module. */
MODULE_LICENSE("GPL");
