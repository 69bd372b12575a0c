#nullable enable
using System;
using System.Globalization;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>
    /// A signed number with 16 fraction bits, which gives the same bits on every platform and in C++. Every result is
    /// the nearest value, with halves rounded away from zero, and saturates. An <c>int</c> converts by itself, and a
    /// decimal with a cast: <c>(Fixed)9.81m</c>. Nothing converts from a float.
    /// </summary>
    public readonly struct Fixed : IEquatable<Fixed>, IComparable<Fixed>
    {
        private const int FractionBits = RawMath.FractionBits;
        private const long RawOne = RawMath.One;

        /// <summary>The value times 65,536.</summary>
        public readonly long Raw;

        private Fixed(long raw) => Raw = raw;

        public static Fixed MaxValue => new(long.MaxValue);
        public static Fixed MinValue => new(long.MinValue);

        public static Fixed FromRaw(long raw) => new(raw);

        public static Fixed FromInt(long value) =>
            value > MaxValue.Floor() ? MaxValue : value < MinValue.Floor() ? MinValue : new(value << FractionBits);

        public static Fixed FromRatio(long numerator, long denominator) => new Fixed(numerator) / new Fixed(denominator);

        /// <summary>The value nearest to a decimal such as "-0.25" or "1.5e3", in any culture.</summary>
        public static Fixed Parse(string text) => TryParse(text, out Fixed value)
            ? value
            : throw new FormatException($"'{text}' is not a decimal between -2^47 and 2^47.");

        public static unsafe bool TryParse(string? text, out Fixed value)
        {
            value = default;
            if (text == null || text.Contains('\0')) return false;
            long raw = 0;
            fixed (byte* digits = Native.Utf8(text))
            {
                bool parsed = Native.lockstow_fixed_parse(digits, &raw) == Status.Ok;
                value = new(raw);
                return parsed;
            }
        }

        public static implicit operator Fixed(int value) => new((long)value << FractionBits);

        /// <summary>The nearest value. Keep constants in static fields, since decimal arithmetic is slow.</summary>
        public static explicit operator Fixed(decimal value)
        {
            if (value >= MaxValue.Ceiling()) return MaxValue;
            if (value <= MinValue.Floor()) return MinValue;
            // Rounding turns at multiples of 2^-17, which have 17 decimal places. Cut there, the product is exact.
            decimal whole = decimal.Truncate(value);
            decimal fraction = decimal.Truncate((value - whole) * 1e17m) / 1e17m;
            return FromInt((long)whole) + new Fixed((long)decimal.Round(fraction * RawOne, MidpointRounding.AwayFromZero));
        }

        /// <summary>For drawing. Never feed the result back into the state.</summary>
        public static explicit operator float(Fixed value) => (float)(double)value;

        /// <summary>For drawing. Never feed the result back into the state.</summary>
        public static explicit operator double(Fixed value) => (double)value.Raw / RawOne;

        [MethodImpl(AggressiveInlining)]
        public static Fixed operator +(Fixed a, Fixed b) => new(RawMath.Add(a.Raw, b.Raw));

        [MethodImpl(AggressiveInlining)]
        public static Fixed operator -(Fixed a, Fixed b) => new(RawMath.Subtract(a.Raw, b.Raw));

        [MethodImpl(AggressiveInlining)]
        public static Fixed operator -(Fixed a) => new(RawMath.Subtract(0, a.Raw));

        [MethodImpl(AggressiveInlining)]
        public static Fixed operator *(Fixed a, Fixed b) => new(RawMath.Multiply(a.Raw, b.Raw));

        public static Fixed operator /(Fixed a, Fixed b) => new(RawMath.Divide(a.Raw, b.Raw));

        /// <summary>Exact, with the sign of <paramref name="a"/>; 0 when <paramref name="b"/> is 0.</summary>
        public static Fixed operator %(Fixed a, Fixed b) => new(b.Raw is 0 or -1 ? 0 : a.Raw % b.Raw);

        public static bool operator ==(Fixed a, Fixed b) => a.Raw == b.Raw;
        public static bool operator !=(Fixed a, Fixed b) => a.Raw != b.Raw;
        public static bool operator <(Fixed a, Fixed b) => a.Raw < b.Raw;
        public static bool operator >(Fixed a, Fixed b) => a.Raw > b.Raw;
        public static bool operator <=(Fixed a, Fixed b) => a.Raw <= b.Raw;
        public static bool operator >=(Fixed a, Fixed b) => a.Raw >= b.Raw;

        public long Floor() => Raw >> FractionBits;
        public long Ceiling() => Floor() + (Raw % RawOne != 0 ? 1 : 0);
        public long Round() => Floor() + (((Raw & (RawOne - 1)) + (RawOne / 2) + (Raw >> 63)) >> FractionBits);

        public bool Equals(Fixed other) => Raw == other.Raw;
        public override bool Equals(object? obj) => obj is Fixed other && Equals(other);
        public override int GetHashCode() => Raw.GetHashCode();
        public int CompareTo(Fixed other) => Raw.CompareTo(other.Raw);

        /// <summary>The shortest decimal that parses back to this value.</summary>
        public override unsafe string ToString()
        {
            long raw = Raw;
            return Native.Text((text, capacity, size) => Native.lockstow_fixed_print(raw, text, capacity, size));
        }
    }
}
