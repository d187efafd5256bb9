void (*relax)(void);

void lock_wait(int *lock, int owner)
{
	while (!__sync_bool_compare_and_swap(lock, 0, owner))
		relax();
}
