#define KEEP __attribute__((noipa))

template <int Rows, int Columns> struct Grid {
	static inline long reads;
	long cell[Rows][Columns];

	KEEP long operator()(int row, int column) const { return reads++, cell[row][column]; }
	KEEP long operator,(long bias) const { return cell[0][0] + bias; }
	KEEP long operator+(long bias) const { return cell[1][1] + bias; }
};

long corner(const Grid<2, 4> &grid, long bias)
{
	auto twice = [](long a, long b) KEEP { return 2 * a + b; };

	if (bias > 8)
		return (grid, bias);
	if (bias < 0)
		return grid + bias;
	return twice(grid(1, 3), 1);
}
