/* A scrolling list of which only the visible items exist, with one item selected or a range. */

const ROW_HEIGHT = 20;
const TALLEST = 8e6; /* browsers cap an element's height, so past this a pixel scrolls further */

const byId = id => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/* Strings among the children become text. Nothing in the page makes markup from a string. */
function element(tag, className, ...children) {
	const node = document.createElement(tag);

	if (className)
		node.className = className;
	node.append(...children);
	return node;
}

/* Copy takes selected words before rows, so they must go when rows are chosen. A field keeps its caret. */
function dropSelectedText() {
	if (!document.activeElement.matches('input'))
		getSelection().removeAllRanges();
}

class LongList {
	count = 0;
	selected = 0;
	anchor = null; /* the other end of a range, if there is one */
	isExtending = false; /* every move extends the range, as with Shift */
	#first = 0; /* the index of the first item that exists */

	/* `build` makes an item's element; `onDraw` follows each change of what is in view. */
	constructor(box, build, onDraw = () => {}) {
		Object.assign(this, { box, build, onDraw });
		[this.spacer, this.window, this.items] =
			['.spacer', '.window', '.items'].map(name => box.querySelector(name));
		box.addEventListener('scroll', () => this.draw());
		new ResizeObserver(() => this.draw()).observe(box);
	}

	get pageSize() {
		return Math.max(1, Math.floor(this.box.clientHeight / ROW_HEIGHT));
	}

	get #scale() {
		const height = this.count * ROW_HEIGHT, view = this.box.clientHeight;

		return height > TALLEST ? (height - view) / (TALLEST - view) : 1;
	}

	get top() {
		return this.box.scrollTop * this.#scale;
	}

	set top(pixels) {
		this.box.scrollTop = pixels / this.#scale;
	}

	/* Forgets the items that were built. The caller selects one or draws. */
	reset(count) {
		this.count = count;
		this.selected = clamp(this.selected, 0, count - 1);
		this.items.replaceChildren();
		this.#fit();
	}

	#fit() {
		const height = Math.min(this.count * ROW_HEIGHT, TALLEST);

		this.spacer.style.height = `${height}px`;
		this.window.style.height = `${Math.min(height, this.box.clientHeight)}px`;
	}

	/* The first and the last item that are selected. */
	get range() {
		return [this.anchor ?? this.selected, this.selected].sort((a, b) => a - b);
	}

	dropRange() {
		this.anchor = null;
		this.isExtending = false;
	}

	/* Selects an item as the reader does, who may be extending a range. */
	pick(index, extend) {
		this.anchor = extend || this.isExtending ? this.anchor ?? this.selected : null;
		if (this.anchor !== null)
			dropSelectedText();
		this.select(index);
	}

	/* A drag within one item selects text as usual. One that leaves it selects whole items. */
	selectByDragging() {
		let start = null, pointer = 0;
		const under = () => Math.floor((pointer - this.box.getBoundingClientRect().top + this.top) / ROW_HEIGHT);
		const follow = () => {
			if (start === null)
				return;
			if (under() !== start || this.box.classList.contains('dragging')) {
				this.box.classList.add('dragging');
				getSelection().removeAllRanges();
				this.anchor = start;
				this.select(under());
			}
			requestAnimationFrame(follow); /* the list may scroll under a pointer that is still */
		};

		this.items.addEventListener('mousedown', event => {
			if (event.shiftKey) {
				event.preventDefault();
				this.box.focus();
			} else if (!event.button && start === null) {
				pointer = event.clientY;
				start = under();
				follow();
			}
		});
		addEventListener('mousemove', ({ clientY }) => { pointer = clientY; });
		for (const type of ['mouseup', 'dragend', 'blur'])
			addEventListener(type, () => {
				follow();
				start = null;
				setTimeout(() => this.box.classList.remove('dragging')); /* after the click that ends it */
			});
	}

	/* Scrolls as little as it can, or with `centre` puts an item that is out of view in the middle. */
	select(index, centre = false) {
		this.selected = clamp(index, 0, this.count - 1);

		const y = this.selected * ROW_HEIGHT, room = this.box.clientHeight - ROW_HEIGHT;

		if (y < this.top || y > this.top + room)
			this.top = centre ? y - (this.pageSize >> 1) * ROW_HEIGHT : clamp(this.top, y - room, y);
		this.draw();
	}

	/* Returns whether the key is one that moves. */
	move(key, extend = false) {
		const step = {
			ArrowDown: 1, ArrowUp: -1, PageDown: this.pageSize, PageUp: -this.pageSize,
			' ': this.pageSize, End: this.count, Home: -this.count,
		}[key];

		if (step === undefined)
			return false;
		if (Math.abs(step) > 1)
			this.top += step * ROW_HEIGHT;
		dropSelectedText();
		this.pick(this.selected + step, extend);
		return true;
	}

	/* The index of the item that holds a node, or -1. */
	indexOf(node) {
		const at = [...this.items.children].findIndex(item => item.contains(node));

		return at < 0 ? at : this.#first + at;
	}

	each(visit) {
		for (const [at, item] of [...this.items.children].entries())
			visit(item, this.#first + at);
	}

	#make(index) {
		const item = this.build(index);

		item.id = `${this.box.id}-${index}`;
		item.setAttribute('role', 'option');
		item.setAttribute('aria-posinset', index + 1);
		item.setAttribute('aria-setsize', this.count);
		return item;
	}

	/* Items that stay in view are kept, and so is any text that the reader has selected in them. */
	draw() {
		this.#fit();

		const { items, top } = this;
		const first = clamp(Math.floor(top / ROW_HEIGHT), 0, this.count);
		const end = Math.min(first + this.pageSize + 2, this.count);

		this.each((item, index) => (index < first || index >= end) && item.remove());

		const kept = items.firstChild ? Math.max(first, this.#first) : first;

		for (let index = kept - 1; index >= first; index--)
			items.prepend(this.#make(index));
		for (let index = first + items.children.length; index < end; index++)
			items.append(this.#make(index));
		this.#first = first;
		items.style.transform = `translateY(${first * ROW_HEIGHT - top}px)`;

		const [low, high] = this.range;

		this.each((item, index) => {
			item.setAttribute('aria-selected', index >= low && index <= high);
			item.classList.toggle('current', index === this.selected);
		});
		this.box.setAttribute('aria-activedescendant', `${this.box.id}-${this.selected}`);
		this.onDraw();
	}
}

