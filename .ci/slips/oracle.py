"""Turns a game's judge format into C++ that makes the oracle's inputs. It reads the text itself, and shares nothing with
whowins. It knows one level of cases with numbers, sets, lists of numbers and words, and no promises."""
import re


class Unknown(Exception):
    """The format is beyond it."""


def items(line):
    return [item.strip() for item in re.findall(r'(?:"[^"]*"|\((?:[^()]|\([^()]*\))*\)|[^,("])+', line)]


def in_cpp(expression):
    expression = re.sub(r"(\d+)\*\*(\d+)", lambda power: str(int(power[1]) ** int(power[2])), expression)
    expression = re.sub(r"(\d+)e(\d+)", lambda power: power[1] + "0" * int(power[2]), expression)
    return re.sub(r"\b(\d+)\b", r"\1LL", re.sub(r"\b([a-z]\w*)", r"v_\1", expression))


class Format:
    def __init__(self, rules):
        lines = lambda word: re.findall(rf"^{word} ([^#\n]*)", rules, re.MULTILINE)
        self.limits = dict(item.split(" in ", 1) for line in lines("limits") for item in items(line))
        self.sets = re.findall(r"^param (\w+) = \{", rules, re.MULTILINE)
        self.header = [item for line in lines("read") for item in items(line)]
        cases = lines("cases") or ["1" if self.header else "until eof: " + (lines("start") or lines("state"))[0]]
        self.repeat, _, fields = cases[0].split(" ->")[0].strip().partition(": ")
        self.fields = items(fields)
        if lines("assume") or len(cases) > 1 or " in " in self.repeat:
            raise Unknown("promises, or nested or ranged cases")
        self.dimensions = 0

    def ends(self, name):
        if name not in self.limits and self.is_size(name):
            return "1LL, 100LL"
        if name not in self.limits:
            raise Unknown(f"no limit on {name}")
        return ", ".join(map(in_cpp, self.limits[name].split("..")))

    def is_size(self, name):
        return any(f"[{name}]" in field for field in self.header + self.fields) or f"{name}..{name}" in self.limits.values()

    def field(self, field):
        """The code that chooses and writes a field, and whether it has lines of its own."""
        self.dimensions += not self.is_size(field)
        if found := re.fullmatch(r"\(?([\w, ]+)\)?\[(\w+)\]", field):
            names, count = found[1].split(", "), in_cpp(found[2])
            chosen = "".join(f"auto v_{name} = {'set' if name in self.sets else 'list'}({count}, {self.ends(name)}); " for name in names)
            row = "".join(f"word(v_{name}[i]); " for name in names)
            return chosen + f"for (ll i = 0; i < {count}; i++) {{ {row}{'end_line(); }' if names[1:] else '} end_line();'}", True
        if not re.fullmatch(r"\w+", field):
            raise Unknown(f"the field {field}")
        if self.limits.get(field, "").startswith('"'):
            letters = self.limits[field]
            self.dimensions += 8
            code = f"std::string v_{field}; for (ll i : list(length({self.ends(f'len({field})')}), 0, {len(letters) - 3}))"
            return code + f" v_{field} += {letters}[i]; word(v_{field}); end_line();", True
        if field == self.repeat:
            self.dimensions -= 1
            return f"ll v_{field} = most_cases; word(v_{field});", False
        return f"ll v_{field} = {'length' if self.is_size(field) else 'number'}({self.ends(field)}); word(v_{field});", False

    def level(self, fields):
        code, is_open = [], False
        for own, has_lines in map(self.field, fields):
            code += ["end_line();"] * (is_open and has_lines) + [own]
            is_open = not has_lines
        return "\n".join(code + ["end_line();"] * is_open)

    def code(self, constants):
        is_read = self.repeat in self.header
        most = self.ends(self.repeat).split(", ")[1] if self.repeat in self.limits else "2000LL"
        count = in_cpp(self.repeat) if is_read or self.repeat.isdigit() else "most_cases"
        header, fields = self.level(self.header), self.level(self.fields)
        zeros = sum(int(field[-2]) if field[-2:-1].isdigit() and field[-1] == "]" else "[" not in field for field in self.fields)
        is_lone = len(self.fields) > 1 and "[" in self.fields[1]
        end = f'text += "{" ".join("0" * (1 if is_lone else zeros))}\\n";' if self.repeat == "until 0" else ""
        return f"""
namespace slips {{
const std::vector<ll> constants = {{{", ".join(f"{constant}LL" for constant in constants)}}};
const int dimensions = {max(self.dimensions, 1)};
void make_input() {{
ll most_cases = longest > 8 ? 1 : std::min({most}, 2000LL);
{"sweep_digits = std::max(sweep, 0LL) / 64;" if self.fields else "begin_case();"}
{header}
for (ll done = 0; done < {count if self.fields else 0}; done++) {{
begin_case();
{fields}
}}
{end}
}}
}}
"""
