// Goes before a program whose slips can be switched on one at a time, and runs it on many inputs.
//
//   PROGRAM run SLIP        is the program with that slip; -1 is none
//   PROGRAM record FILE     is the right program, and adds its input to FILE
//   PROGRAM probe N SECONDS exits with 1 if the right program takes that long on N inputs of the oracle
//   PROGRAM replay FILE     tries every slip on the recorded inputs
//   PROGRAM oracle CASES DIR SLIP...   tries those slips on inputs of its own, and keeps each witness in DIR
//
// The last two print a line `SLIP changed`, `SLIP touched` or `SLIP idle` for each. A slip is *touched* where it would
// change some value in the right program's run. Only then is it run itself.
#include <bits/stdc++.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace slips {
typedef long long ll;
int active = -1;
char* touched;

template <class T> inline T pick(int id, T right, T wrong) {
    if (right != wrong) touched[id] = 1;
    return id == active ? wrong : right;
}

// A constant that is off by `step`.
template <class T> inline T constant(int id, T right, int step) { return pick<T>(id, right, right + step); }

// Ends a condition: `c && kept(id)` is the case that is dropped.
inline bool kept(int id) { return pick(id, true, false); }

// A variable that was declared `int`.
inline void narrow(int id, ll& value) { value = pick<ll>(id, value, (int)value); }
template <class T> inline void narrow(int, const T&) {}

// `a < Op{id} < b` parses as `a < b` does, so no operand has to be found in the text.
struct Op { int id; };
template <class T> struct Left { const T& value; int id; };
template <class A, class B> using Numbers = std::integral_constant<bool, std::is_integral<A>::value && std::is_integral<B>::value>;
#define SLIP_OPERATOR(op, wrong) \
    template <class A> inline Left<A> operator op(const A& a, Op o) { return {a, o.id}; } \
    template <class A, class B> inline auto operator op(Left<A> left, const B& b) { \
        const A& a = left.value; \
        if constexpr (Numbers<A, B>::value) return pick<decltype(a op b)>(left.id, a op b, wrong); \
        else return a op b; \
    }
SLIP_OPERATOR(<, a <= b)
SLIP_OPERATOR(<=, a < b)
SLIP_OPERATOR(>, a >= b)
SLIP_OPERATOR(>=, a > b)
SLIP_OPERATOR(==, left.id % 2 ? a <= b : a >= b)
SLIP_OPERATOR(!=, left.id % 2 ? a < b : a > b)
SLIP_OPERATOR(*, (int)(a * b))

// The oracle's inputs. They owe nothing to whowins: a sweep through the least cases, and then chance.
std::mt19937_64 rng(1);
std::string text;
extern const std::vector<ll> constants;
ll cases, numbers, sweep = -1, sweep_digits, radix, recent[4], longest;

ll uniform(ll low, ll high) { return high <= low ? low : low + (ll)(rng() % ((unsigned long long)high - low + 1)); }
ll any_magnitude(ll high) { return uniform(0, high >> uniform(0, 63 - __builtin_clzll(high | 1))); }

ll candidate(ll low, ll high) {
    ll size = any_magnitude(std::max(high, -low)), near = uniform(-2, 2) * (rng() % 2), last = recent[rng() % 4];
    const long double ratios[] = {1, 1, 1, 2, 0.5, 3, 1.6180339887498948482L, 0.6180339887498948482L};
    switch (rng() % 14) {
        case 0: return high - any_magnitude(20);
        case 1: return low + any_magnitude(20);
        case 2: case 3: {
            ll base = rng() % 3 ? 2 : uniform(3, 10), value = 1 + any_magnitude(15);
            while (value <= size / base) value *= base;
            return value + near;
        }
        case 4: return size & rng() & rng();
        case 5: return (ll)sqrtl(size) * (ll)sqrtl(size) + near;
        case 6: return constants.empty() ? size : constants[rng() % constants.size()] + near;
        case 7: case 8: return (ll)std::min<long double>(recent[0] * ratios[rng() % 8], 4e18L) + near;
        case 9: return (rng() % 2 ? last + recent[0] : last - recent[0]) + near;
        case 10: return last > 0 ? size - size % (last + rng() % 2) + near : size;
        case 11: return low < 0 && rng() % 2 ? -size : size;
        default: return uniform(low, high);
    }
}

// Whether the limits left no value for something in this input.
bool is_illegal;

ll number(ll low, ll high) {
    is_illegal |= low > high;
    if (sweep >= 0) {
        ll digit = sweep_digits % radix;
        sweep_digits /= radix;
        return std::min(high, low + digit);
    }
    ll value;
    do value = candidate(low, high); while (low <= high && (value < low || value > high));
    std::rotate(recent, recent + 3, recent + 4);
    return recent[0] = value;
}

ll length(ll low, ll high) {
    if (sweep >= 0) return std::min(high, low + sweep % 3);
    return std::min(high, longest > 1000 && rng() % 2 ? high : low + any_magnitude(longest));
}

// Members from `low` to `high`: each by itself, or few, or small, and sometimes with a xor of 0.
std::vector<ll> list(ll count, ll low, ll high) {
    std::vector<ll> members;
    ll way = sweep >= 0 ? 0 : rng() % 6, top = way == 1 ? std::min(high, low + uniform(1, 8)) : high, all = 0;
    for (ll i = 0; i < count; i++) {
        bool copies = i > 0 && ((way == 2 && rng() % 4) || (way == 3 && i % 2));
        members.push_back(copies ? members.back() : way == 1 || way == 4 ? uniform(low, top) : number(low, top));
        if (way == 5 && members[i] % 2 && members[i] < high && rng() % (count + 1)) members[i]++;
        if (i + 1 == count && rng() % 4 == 0 && sweep < 0 && low <= all && all <= high) members[i] = all;
        all ^= members[i];
    }
    return members;
}

std::vector<ll> set(ll count, ll low, ll high) {
    is_illegal |= count > high - low + 1;
    std::set<ll> members;
    for (ll member : list(count, low, high)) members.insert(member);
    for (ll member = low; (ll)members.size() < count; member++) members.insert(member);
    return {members.begin(), members.end()};
}

void word(const std::string& word) {
    if (!text.empty() && text.back() != '\n') text += ' ';
    text += word;
    numbers++;
}
void word(ll value) { word(std::to_string(value)); }
void end_line() { text += '\n'; }
void begin_case() { cases++, sweep_digits = sweep < 0 ? 0 : sweep++; }

// These three come from the game and the program.
void make_input();
void patch_tables();
int program();
extern const int count, dimensions;

// Puts `input` where the program reads.
void feed(const std::string& input) {
    if (ftruncate(0, 0) || pwrite(0, input.data(), input.size(), 0) != (ssize_t)input.size()) abort();
}

int report;
double last_seconds;

// The output of a run, or nothing where it crashes or takes `seconds` of CPU time.
std::optional<std::string> run(int slip, double seconds) {
    if (ftruncate(1, 0) || lseek(0, 0, SEEK_SET) || lseek(1, 0, SEEK_SET)) abort();
    if (fork() == 0) {
        itimerval timer = {{}, {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}};
        rlimit file = {1 << 26, 1 << 26}, memory = {3LL << 30, 3LL << 30}, core = {0, 0};
        setitimer(ITIMER_PROF, &timer, nullptr);
        setrlimit(RLIMIT_FSIZE, &file), setrlimit(RLIMIT_AS, &memory), setrlimit(RLIMIT_CORE, &core);
        active = slip;
        patch_tables();
        program();
        std::cout.flush(), fflush(stdout), _exit(0);
    }
    int status;
    rusage used;
    wait3(&status, 0, &used);
    last_seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec + 1e-6 * (used.ru_utime.tv_usec + used.ru_stime.tv_usec);
    std::string output(lseek(1, 0, SEEK_END), 0);
    if (status || pread(1, output.data(), output.size(), 0) < 0) return {};
    return output;
}

std::map<int, std::string> verdicts;

// Tries the open slips on `input`, and gives those that it shows.
std::vector<int> attack(const std::string& input) {
    feed(input);
    memset(touched, 0, count);
    auto right = run(-1, 20);
    std::string is_touched(touched, count);
    double seconds = 0.3 + 20 * last_seconds;
    std::vector<int> shown;
    for (auto& [slip, verdict] : verdicts) {
        if (!right || verdict == "changed" || !is_touched[slip]) continue;
        verdict = run(slip, seconds) == right ? "touched" : "changed";
        if (verdict == "changed") shown.push_back(slip);
    }
    return shown;
}

bool is_open() { return std::any_of(verdicts.begin(), verdicts.end(), [](auto& own) { return own.second != "changed"; }); }

void oracle(ll wanted, const std::string& folder) {
    radix = std::max<ll>(2, pow(wanted / 2, 1.0 / dimensions));
    for (ll input = 0, swept = 0; cases < wanted && is_open(); input++) {
        // Long lists are dear, so they get a share of the numbers.
        longest = input % 8 == 1 && numbers < 30 * cases ? 1 << uniform(5, 20) : 8;
        sweep = input % 2 ? -1 : swept;
        text.clear(), is_illegal = false;
        make_input();
        swept = std::max(swept, sweep);
        if (is_illegal) continue;
        for (int slip : attack(text)) std::ofstream(folder + "/" + std::to_string(slip) + ".in") << text;
    }
}

int main(std::vector<std::string> words) {
    touched = (char*)mmap(nullptr, count + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (words[1] == "run") return active = std::stoi(words[2]), patch_tables(), program();
    std::string input;
    char chunk[1 << 16];
    for (ssize_t size; words[1] == "record" && (size = read(0, chunk, sizeof chunk)) > 0;) input.append(chunk, size);
    dup2(memfd_create("input", 0), 0);
    if (words[1] == "record") {
        std::ofstream(words[2], std::ios::app) << input << '\0';
        return feed(input), program();
    }
    report = dup(1);
    dup2(memfd_create("output", 0), 1);
    if (words[1] == "probe") {
        double seconds = 0;
        for (int input = 0; input < std::stoi(words[2]) && seconds < std::stod(words[3]); input++) {
            longest = 8, text.clear(), make_input(), feed(text), run(-1, 2);
            // An input with one case stands for many.
            seconds += last_seconds * (cases > 50 * (input + 1) ? 1 : 4);
        }
        return seconds >= std::stod(words[3]);
    }
    if (words[1] == "replay") {
        for (int slip = 0; slip < count; slip++) verdicts[slip] = "idle";
        std::ifstream file(words[2]);
        while (is_open() && std::getline(file, input, '\0')) attack(input);
    } else {
        for (size_t word = 4; word < words.size(); word++) verdicts[std::stoi(words[word])] = "idle";
        oracle(std::stoll(words[2]), words[3]);
    }
    for (auto& [slip, verdict] : verdicts) dprintf(report, "%d %s\n", slip, verdict.c_str());
    return 0;
}
}  // namespace slips

int main(int count, char** words) { return slips::main({words, words + count}); }
