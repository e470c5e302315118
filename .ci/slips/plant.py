"""Plants slips in an emitted C++ program, each behind a switch of harness.hpp."""
import re
from collections import namedtuple

# `edits` are (start, end, text), where `@` in the text is the slip's number. A table is patched at run time.
Slip = namedtuple("Slip", "kind line what edits patch", defaults=[""])
KINDS = ["constant", "comparison", "narrower", "dropped"]
# A slip in reading, or in the loop over the cases, fails on the first input and would flatter the check.
PLUMBING = re.compile(r"\btest\b|getchar|fread|buffer|std::cin\b.*\{$|sync_with|\.tie\(|^\s*(case|static|const|using) ")
READER = re.compile(r"\b(read|next_byte|next_char|skip|at_end|has_more)\w*\(.*\{$")
TABLE = re.compile(r"^(?:static )?(const )?[\w ]+ (\w+)(?:\[\w*\])+ =\s*(\{.*?\}|\".*?\");$", re.MULTILINE | re.DOTALL)


def closing(line, opening):
    depth = 0
    for place in range(opening, len(line)):
        depth += (line[place] == "(") - (line[place] == ")")
        if depth == 0:
            return place
    return None


def in_line(line):
    """The slips within one line of a function, as (kind, what, edits)."""
    for found in re.finditer(r"(?<!get<)(?<![\w.'\\])(\d+)(?:LL|ULL|U)?(?![\w.'])", line):
        if not re.match(r"\s*[\w:<> ]+ \w+\[$", line[: found.start()]):
            for step in (1, -1):
                edits = [(found.start(), found.start(), "slips::constant(@, "), (found.end(), found.end(), f", {step})")]
                yield "constant", f"{found[1]} -> {int(found[1]) + step}", edits
    for found in re.finditer(r" (<=|>=|==|!=|<|>|\*) ", line):
        edits = [(found.end(), found.end(), f"slips::Op{{@}} {found[1]} ")]
        yield "narrower" if found[1] == "*" else "comparison", f"`{found[1]}` at {found.start()}", edits
    ends = [found.start() for found in re.finditer(r" (\|\||\?)\s", line + " ")]
    if found := re.match(r"\s*(?:\} else )?if \(", line):
        ends.append(closing(line, found.end() - 1))
    elif " || " in line and " ? " not in line and line.endswith(";"):
        ends.append(len(line) - 1)
    for end in filter(None, ends):
        yield "dropped", f"the case before column {end}", [(end, end, " && slips::kept(@)")]


def assigned(line):
    """The variables that may have a new value after this line."""
    if not line.endswith((";", "{")):
        return []
    if re.match(r"\S.*\) \{$", line):
        return re.findall(r"long long (\w+)[,)]", line)
    if re.match(r"\s*(for \(.*)?std::cin >>", line) or re.match(r"\s*for \(long long \w+; std::cin", line):
        return re.findall(r">> (\w+)(?![\w\[.])", line)
    found = re.match(r"\s*(?:long long )?(\w+) [-+*^|]?= .*;$", line)
    return [found[1]] if found else []


def in_tables(source, rng):
    for table in TABLE.finditer(source):
        name, line = table[2], source.count("\n", 0, table.start()) + 1
        unconst = [(table.start(1), table.end(1), "")] if table[1] else []
        for _ in range(6):
            cell = f"((std::remove_all_extents_t<decltype({name})>*){name})"
            place = rng.randrange(1 << 30)
            patch = f"touched[@] = 1; if (active == @) {cell}[{place} % (sizeof {name} / sizeof *{cell})] ^= 1;"
            yield Slip("constant", line, f"a cell of {name}", unconst, patch)


def all_slips(source, rng):
    slips = list(in_tables(source, rng))
    offset, is_inside, variables = 0, False, {}
    for number, line in enumerate(source.split("\n"), 1):
        # Texts and comments are blanked, so that every column stays where it is.
        code = re.sub(r'"(\\.|[^"\\])*"|\'(\\.|[^\'\\])\'', lambda found: '"' * len(found[0]), line).split("//")[0].rstrip()
        if re.match(r"\S.*\) \{$", code):
            is_inside, function = not READER.search(code), number
        elif code.startswith("}"):
            is_inside = False
        if is_inside and not PLUMBING.search(code) and code.startswith(" "):
            for kind, what, edits in in_line(code):
                slips.append(Slip(kind, number, what, [(offset + a, offset + b, text) for a, b, text in edits]))
        for name in assigned(code) if is_inside else []:
            end = offset + len(code)
            variables.setdefault((function, name), []).append((end, end, f" slips::narrow(@, {name});"))
        offset += len(line) + 1
    return slips + [Slip("narrower", line, f"int {name}", edits) for (line, name), edits in variables.items()]


def planted(source, most_of_a_kind, rng):
    """Some slips of each kind, chosen by chance, and the program that holds them all."""
    every = all_slips(source, rng)
    rng.shuffle(every)
    chosen = [slip for kind in KINDS for slip in [own for own in every if own.kind == kind][:most_of_a_kind]]
    edits = {(a, b, text.replace("@", str(id))) for id, slip in enumerate(chosen) for a, b, text in slip.edits}
    # At one place, a bracket closes before a condition goes on, and an operator comes before a bracket opens.
    order = lambda edit: (edit[0], "constant(" in edit[2], not edit[2].startswith(","), edit[2])
    for start, end, text in sorted(edits, key=order, reverse=True):
        source = source[:start] + text + source[end:]
    source = re.sub(r"int main\(\) \{(.*)\}", r"int main_of_program() {\1    return 0;\n}", source, flags=re.DOTALL)
    patches = "\n".join(slip.patch.replace("@", str(id)) for id, slip in enumerate(chosen) if slip.patch)
    return chosen, f"""{source}
namespace slips {{
const int count = {len(chosen)};
int program() {{ return main_of_program(); }}
void patch_tables() {{
{patches}
}}
}}
"""
