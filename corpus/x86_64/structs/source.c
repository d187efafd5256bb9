struct valve {
	int flow;
	short limit;
	char is_open;
	struct valve *next;
};

struct pump {
	long strokes;
	struct {
		unsigned int low, high;
	} marks;
	struct valve *valves;
};

struct pump spare;

__attribute__((noinline)) void shut(struct valve *valve)
{
	valve->is_open = 0;
}

long total(struct pump *pump)
{
	long sum = pump->marks.low;

	for (struct valve *valve = pump->valves; valve; valve = valve->next) {
		if (valve->flow > valve->limit)
			shut(valve);
		sum += valve->flow;
	}
	pump->strokes++;
	return sum + spare.marks.high;
}
