struct object {
	int references;
	void (*release)(struct object *object);
};

unsigned long released;

void object_put(struct object *object)
{
	if (__atomic_sub_fetch(&object->references, 1, __ATOMIC_RELEASE))
		return;
	object->release(object);
	released++;
}
