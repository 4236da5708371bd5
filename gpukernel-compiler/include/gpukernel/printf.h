// Device printf. clang packs the arguments of each call into a struct and calls vprintf, which here
// appends one record to the stream's log. The host formats it. The record's layout is that of
// gpukernel_abi::convention::status, from which status.h is generated.
#pragma once

#include "primitives.h"
#include "status.h"

extern "C" __attribute__((device)) int printf(const char* format, ...);

namespace __gk_printf {

// Counts every byte, and stores those that fit.
struct Record {
    char* bytes;
    unsigned room;
    unsigned size;

    __GK_DEVICE void put(char byte) {
        if (size < room) bytes[size] = byte;
        ++size;
    }
};

// `letters` has a bit for each letter of the alphabet that starts at `first`.
__GK_DEVICE bool is_one_of(char c, unsigned letters, char first) {
    unsigned index = static_cast<unsigned>(c - first);
    return index < 26 && ((letters >> index) & 1);
}

constexpr __GK_HOST_DEVICE unsigned letter(char c) { return 1u << (c - 'a'); }

// Returns the number of arguments taken.
__GK_DEVICE int encode(Record& record, const char* format, const char* args) {
    constexpr unsigned long_lengths = letter('j') | letter('l') | letter('q') | letter('t') | letter('z');
    constexpr unsigned integers = letter('c') | letter('d') | letter('i') | letter('o') | letter('u') | letter('x');
    constexpr unsigned floats = letter('a') | letter('e') | letter('f') | letter('g');
    constexpr unsigned pointers = letter('n') | letter('p') | letter('s');
    constexpr unsigned capital_x = letter('x');

    int taken = 0, precision = -1;
    unsigned next = 0, integer_size = 4;
    bool converting = false;
    for (;; ++format) {
        char c = *format;
        record.put(c);
        if (c == 0) return taken;
        if (c == '%') {
            converting = !converting;
            precision = -1;
            integer_size = 4;
            continue;
        }
        if (!converting) continue;

        unsigned size = 0;
        if (c == '*') size = 4;
        else if (is_one_of(c, integers, 'a') || is_one_of(c, capital_x, 'A')) size = c == 'c' ? 4 : integer_size;
        else if (is_one_of(c, floats | pointers, 'a') || is_one_of(c, floats, 'A')) size = 8;
        else if (is_one_of(c, long_lengths, 'a')) integer_size = 8;
        else if (c == '.') precision = 0;
        else if (c >= '0' && c <= '9') precision = precision < 0 ? precision : precision * 10 + (c - '0');
        else converting = c == '-' || c == '+' || c == ' ' || c == '#' || c == 'h' || c == 'L';
        if (size == 0) continue;
        if (!args) {
            // The call has no arguments, so the record ends here.
            record.put(0);
            return taken;
        }

        next = (next + size - 1) & ~(size - 1);
        const char* from = args + next;
        next += size;
        ++taken;
        converting = c == '*';
        if (converting && precision == 0) precision = *reinterpret_cast<const int*>(from);
        bool text = c == 's';
        if (text) {
            from = *reinterpret_cast<const char* const*>(from);
            if (!from) from = "(null)";
            // With a precision, the string need not have a terminator.
            size = static_cast<unsigned>(precision);
        }
#pragma nounroll
        for (unsigned i = 0; i < size && !(text && from[i] == 0); ++i) record.put(from[i]);
        if (text) record.put(0);
    }
}

// Makes room in the log for a record whose size has been counted, or counts it as lost.
__GK_DEVICE void reserve(Record& record) {
    unsigned* status = __gk_status();
    unsigned capacity = status[log_capacity];
    unsigned size = (record.size + 7) & ~3u;
    // A full log is not added to, so its counter cannot wrap around.
    unsigned at = __atomic_fetch_add(status + log_used, 0, __ATOMIC_RELAXED);
    if (at < capacity) at = __atomic_fetch_add(status + log_used, size, __ATOMIC_RELAXED);
    bool fits = at < capacity && size <= capacity - at;
    unsigned* start = status + log_start + (at < capacity ? at / 4 : 0);
    if (at < capacity) *start = fits ? size : 0;
    if (!fits) __atomic_fetch_add(status + log_lost, 1, __ATOMIC_RELAXED);
    record = {reinterpret_cast<char*>(start + 1), fits ? record.size : 0, 0};
}

// The label keeps it apart from the host's vprintf. `used` emits it although no source names it.
__attribute__((device, always_inline, used)) inline int print(const char* format, const char* args) __asm__("vprintf");

__attribute__((device)) inline int print(const char* format, const char* args) {
    if (!format) return -1;
    Record record = {reinterpret_cast<char*>(__gk_status()), 0, 0};
    int taken = 0;
    // One loop measures and then writes, so that each call site holds one copy of `encode`.
#pragma nounroll
    for (int pass = 0; pass < 2; ++pass) {
        taken = encode(record, format, args);
        if (pass == 0) reserve(record);
    }
    return taken;
}

}  // namespace __gk_printf
