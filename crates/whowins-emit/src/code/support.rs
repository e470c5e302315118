//! The few lines that a program gets for each operation on data that its language lacks.

use super::file::Printer;
use crate::Language::Java;

/// A list of four is for C++, Java, Python and Rust. It has `""` where a language needs nothing.
struct Support {
    name: &'static str,
    /// Imports, and the names of other entries, with spaces between.
    needs: [&'static str; 4],
    source: [&'static str; 4],
}

const IN_LISTS: [&str; 4] = ["", "java.util.ArrayList", "", ""];

/// Each uses only those before it.
const SUPPORT: [Support; 16] = [
    Support {
        name: "Hash",
        needs: ["string tuple type_traits vector", "", "", ""],
        source: [
            "\
struct Hash {
    std::size_t operator()(long long x) const {
        unsigned long long mixed = x * 0x9e3779b97f4a7c15ULL;
        return mixed ^ mixed >> 32;
    }
    std::size_t operator()(const std::string& text) const { return std::hash<std::string>()(text); }
    template <class T> std::size_t operator()(const std::vector<T>& list) const {
        std::size_t hash = list.size();
        for (const T& member : list) hash = hash * 1000003 + (*this)(member);
        return hash;
    }
    template <std::size_t i = 0, class... T>
    typename std::enable_if<i == sizeof...(T), std::size_t>::type operator()(const std::tuple<T...>&) const { return 0; }
    template <std::size_t i = 0, class... T>
    typename std::enable_if<i != sizeof...(T), std::size_t>::type operator()(const std::tuple<T...>& tuple) const {
        return (*this)(std::get<i>(tuple)) + 1000003 * operator()<i + 1>(tuple);
    }
};",
            "",
            "",
            "",
        ],
    },
    Support {
        name: "lookup",
        needs: [""; 4],
        source: [
            "\
template <class Map> long long lookup(const Map& map, const typename Map::key_type& key, long long missing) {
    auto found = map.find(key);
    return found == map.end() ? missing : found->second;
}",
            "\
static <K> long lookup(HashMap<K, Long> map, K key, long missing) {
    Long found = map.get(key);
    return found == null ? missing : found;
}",
            "",
            "",
        ],
    },
    Support {
        name: "listOf",
        needs: ["", "java.util.ArrayList java.util.Arrays", "", ""],
        source: ["", "static <T> ArrayList<T> listOf(T... members) { return new ArrayList<T>(Arrays.asList(members)); }", "", ""],
    },
    Support {
        name: "filled bytes",
        needs: ["", "java.util.Arrays", "", ""],
        source: ["", "static byte[] filled(byte[] a, int value) {\n    Arrays.fill(a, (byte) value);\n    return a;\n}", "", ""],
    },
    Support {
        name: "filled ints",
        needs: ["", "java.util.Arrays", "", ""],
        source: ["", "static int[] filled(int[] a, int value) {\n    Arrays.fill(a, value);\n    return a;\n}", "", ""],
    },
    Support {
        name: "filled longs",
        needs: ["", "java.util.Arrays", "", ""],
        source: ["", "static long[] filled(long[] a, long value) {\n    Arrays.fill(a, value);\n    return a;\n}", "", ""],
    },
    Support {
        name: "compare",
        needs: IN_LISTS,
        source: [
            "",
            "\
// In dictionary order.
static int compare(Object a, Object b) {
    if (!(a instanceof ArrayList)) return ((Comparable<Object>) a).compareTo(b);
    ArrayList<?> left = (ArrayList<?>) a, right = (ArrayList<?>) b;
    for (int i = 0; i < left.size() && i < right.size(); i++) {
        int order = compare(left.get(i), right.get(i));
        if (order != 0) return order;
    }
    return left.size() - right.size();
}",
            "",
            "",
        ],
    },
    Support {
        name: "slice",
        needs: IN_LISTS,
        source: [
            "\
template <class S> S slice(const S& a, long long from, long long to) {
    if (to > (long long) a.size()) to = a.size();
    return from < to ? S(a.begin() + from, a.begin() + to) : S();
}",
            "\
static String slice(String a, long from, long to) {
    to = Math.min(to, a.length());
    return a.substring((int) Math.min(from, to), (int) to);
}

static <T> ArrayList<T> slice(ArrayList<T> a, long from, long to) {
    to = Math.min(to, a.size());
    return new ArrayList<T>(a.subList((int) Math.min(from, to), (int) to));
}",
            "",
            "\
fn slice<T: Clone>(a: &[T], from: i64, to: i64) -> Vec<T> {
    let to = to.min(a.len() as i64);
    a[from.min(to) as usize..to as usize].to_vec()
}",
        ],
    },
    Support {
        name: "concat",
        needs: IN_LISTS,
        source: [
            "\
template <class S> S concat(S a, const S& b) {
    for (const auto& member : b) a.push_back(member);
    return a;
}",
            "\
static <T> ArrayList<T> concat(ArrayList<T> a, ArrayList<T> b) {
    ArrayList<T> both = new ArrayList<T>(a);
    both.addAll(b);
    return both;
}",
            "",
            "fn concat<T: Clone>(a: &[T], b: &[T]) -> Vec<T> {\n    [a, b].concat()\n}",
        ],
    },
    Support {
        name: "repeated",
        needs: IN_LISTS,
        source: [
            "\
template <class S> S repeated(const S& a, long long times) {
    S all;
    for (; times > 0 && !a.empty(); times--) {
        for (const auto& member : a) all.push_back(member);
    }
    return all;
}",
            "\
static String repeated(String a, long times) {
    StringBuilder all = new StringBuilder();
    for (; times > 0 && !a.isEmpty(); times--) all.append(a);
    return all.toString();
}

static <T> ArrayList<T> repeated(ArrayList<T> a, long times) {
    ArrayList<T> all = new ArrayList<T>();
    for (; times > 0 && !a.isEmpty(); times--) all.addAll(a);
    return all;
}",
            "",
            "\
fn repeated<T: Clone>(a: &[T], times: i64) -> Vec<T> {
    a.iter().cycle().take(a.len() * times.max(0) as usize).cloned().collect()
}",
        ],
    },
    Support {
        name: "sorted",
        needs: ["algorithm", "compare java.util.Arrays java.util.Collections java.util.Comparator", "", ""],
        source: [
            "template <class S> S sorted(S a) {\n    std::sort(a.begin(), a.end());\n    return a;\n}",
            "\
static String sorted(String a) {
    char[] characters = a.toCharArray();
    Arrays.sort(characters);
    return new String(characters);
}

static <T> ArrayList<T> sorted(ArrayList<T> a) {
    ArrayList<T> copy = new ArrayList<T>(a);
    Collections.sort(copy, new Comparator<T>() {
        public int compare(T x, T y) { return Main.compare(x, y); }
    });
    return copy;
}",
            "",
            "fn sorted<T: Clone + Ord>(a: &[T]) -> Vec<T> {\n    let mut copy = a.to_vec();\n    copy.sort();\n    copy\n}",
        ],
    },
    Support {
        name: "reversed",
        needs: ["", "java.util.ArrayList java.util.Collections", "", ""],
        source: [
            "template <class S> S reversed(const S& a) { return S(a.rbegin(), a.rend()); }",
            "\
static String reversed(String a) { return new StringBuilder(a).reverse().toString(); }

static <T> ArrayList<T> reversed(ArrayList<T> a) {
    ArrayList<T> copy = new ArrayList<T>(a);
    Collections.reverse(copy);
    return copy;
}",
            "",
            "fn reversed<T: Clone>(a: &[T]) -> Vec<T> {\n    a.iter().rev().cloned().collect()\n}",
        ],
    },
    Support {
        name: "put",
        needs: IN_LISTS,
        source: [
            "template <class S> S put(S a, long long i, typename S::value_type member) {\n    a[i] = member;\n    return a;\n}",
            "\
static String put(String a, long i, char member) { return a.substring(0, (int) i) + member + a.substring((int) i + 1); }

static <T> ArrayList<T> put(ArrayList<T> a, long i, T member) {
    ArrayList<T> copy = new ArrayList<T>(a);
    copy.set((int) i, member);
    return copy;
}",
            "def put(a, i, member):\n    return a[:i] + (member if isinstance(a, str) else [member]) + a[i + 1:]",
            "\
fn put<T: Clone>(a: &[T], i: i64, member: T) -> Vec<T> {
    let mut copy = a.to_vec();
    copy[i as usize] = member;
    copy
}",
        ],
    },
    Support {
        name: "without",
        needs: IN_LISTS,
        source: [
            "template <class S> S without(S a, long long i) {\n    a.erase(a.begin() + i);\n    return a;\n}",
            "\
static String without(String a, long i) { return a.substring(0, (int) i) + a.substring((int) i + 1); }

static <T> ArrayList<T> without(ArrayList<T> a, long i) {
    ArrayList<T> copy = new ArrayList<T>(a);
    copy.remove((int) i);
    return copy;
}",
            "def without(a, i):\n    return a[:i] + a[i + 1:]",
            "fn without<T: Clone>(a: &[T], i: i64) -> Vec<T> {\n    [&a[..i as usize], &a[i as usize + 1..]].concat()\n}",
        ],
    },
    Support {
        name: "joined",
        needs: ["string vector", "java.util.ArrayList", "", ""],
        source: [
            "\
std::string joined(const std::vector<std::string>& texts) {
    std::string all;
    for (const std::string& text : texts) all += text;
    return all;
}",
            "\
static String joined(ArrayList<String> texts) {
    StringBuilder all = new StringBuilder();
    for (String text : texts) all.append(text);
    return all.toString();
}",
            "",
            "fn joined(texts: &[Vec<u8>]) -> Vec<u8> {\n    texts.concat()\n}",
        ],
    },
    Support {
        name: "spelled",
        needs: [""; 4],
        source: ["", "", "", "fn spelled(text: &[u8]) -> i64 {\n    String::from_utf8_lossy(text).parse().unwrap_or(0)\n}"],
    },
];

/// The names that those lines take, and the built-ins that printed code uses for data.
pub(super) const NAMES: &str =
    "Hash lookup listOf filled compare slice concat repeated sorted reversed put without joined spelled";

impl Printer<'_> {
    /// Notes that the program needs the lines of that name, if there are any.
    pub(super) fn support(&mut self, name: &str) {
        let Some(place) = SUPPORT.iter().position(|support| support.name == name) else { return };
        self.supports.insert(place);
        self.is_unchecked |= self.language == Java && matches!(name, "listOf" | "compare");
        for need in self.pick(SUPPORT[place].needs).split_whitespace() {
            if SUPPORT.iter().any(|support| support.name == need) {
                self.support(need);
            } else {
                self.import([need; 4]);
            }
        }
    }

    /// Prints all that were noted.
    pub(super) fn print_support(&mut self) {
        for place in self.supports.clone() {
            let source = self.pick(SUPPORT[place].source);
            if !source.is_empty() {
                self.line(source);
                self.gap();
            }
        }
    }
}
