/*
 * An architecture from outside the registry goes through a sweep. It is a little of PA-RISC, whose
 * target is not the last operand, and whose files objdump reads only with an OS ABI.
 */
#include "core/model/arch.h"
#include "runner/judge/sweep_run.h"
#include "runner/judge/verify.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "tests/unit/support.h"

#include <elf.h>

#define BRANCH_AND_LINK UINT32_C(0xe8000000)
#define BRANCH_MASK UINT32_C(0xfc00e000)

static bool drops_link(const struct insn *insn)
{
	return slice_ends_with(insn->operands, ",r0");
}

static const struct mnemonic mnemonics[] = {
	{ "b,l", KIND_JUMP, TARGET_FIRST, drops_link },
	{ "b,l", KIND_CALL, TARGET_FIRST, NULL },
};

/* This decodes only the short forward distances that the sweep writes. */
static bool decode(struct decoder *decoder, struct meaning *meaning)
{
	const uint32_t word = (uint32_t)encoding_number(&decoder->row, 0, 4, ORDER_BIG);

	if ((word & BRANCH_MASK) == BRANCH_AND_LINK)
		*meaning = direct_branch(bit_field(word, 25, 21) ? KIND_CALL : KIND_JUMP, false,
					 decoder->row.address + 8 + (bit_field(word, 12, 3) << 2));
	return true;
}

static void enumerate(struct sweep *sweep)
{
	for (uint32_t link = 0; link < 3; link++)
		for (uint32_t distance = 0; distance < 8; distance++)
			sweep_number(sweep, BRANCH_AND_LINK | link << 21 | distance << 3, 4);
}

static const struct sweep_flavour flavour = {
	"linux", enumerate, ORDER_BIG, .elf_flags = EFA_PARISC_1_1, .elf_osabi = ELFOSABI_GNU,
};

static const struct arch parisc = {
	.name = "parisc",
	.aliases = (const struct arch_alias[]){ { "parisc", 32, ORDER_BIG }, { 0 } },
	.elf_machines = { EM_PARISC },
	.shortest_insn = 4,
	.longest_insn = 4,
	.byte_groups = 1,
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.bytes = &(const struct byte_reader){ decode, &flavour, 1,
					      &(const struct judge_rules){ 0 } },
};

START_TEST(its_sweep_has_no_disagreement)
{
	char *path = xasprintf("%s/listing", scratch_folder());
	struct sweep_listings listings;
	struct records records = { 0 };
	struct score score = { 0 };

	ck_assert_pstr_eq(sweep_disassemble(&listings, &parisc, NULL, NULL, scratch_folder(), 1),
			  NULL);
	assert_has(buffer_string(&listings.items[0].outcome.out), "elf32-hppa-linux");
	file_replace(path, buffer_slice(&listings.items[0].outcome.out));
	ck_assert(verify_listing(
		&(struct record_sink){ .score = &score, .records = &records },
		&(struct listing_request){ path, .machine = listings.items[0].machine }, NULL,
		NULL));
	ck_assert_uint_eq(score.branches, 24);
	ck_assert_uint_eq(score.wrong, 0);
	ck_assert(equal_but_for_blanks(records.items[0].text_row.text, slice_of("↓ b,l 8,r0")));
	ck_assert(equal_but_for_blanks(records.items[16].text_row.text,
				       slice_of("→ b,l part0+0x48,rp")));
	records_free(&records);
	sweep_listings_free(&listings);
	free(path);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, its_sweep_has_no_disagreement);
}
