struct node {
	struct node *left, *right;
};

__attribute__((noipa)) void insertion_sort(int *v, long n)
{
	for (long i = 1; i < n; i++) {
		int key = v[i];
		long j = i;

		for (; j > 0 && v[j - 1] > key; j--)
			v[j] = v[j - 1];
		v[j] = key;
	}
}

__attribute__((noipa)) int leaves(const struct node *node)
{
	return node ? leaves(node->left) ^ leaves(node->right) : 1;
}

void sort_if_odd(int *v, long n)
{
	if (n & 1)
		insertion_sort(v, n);
}
