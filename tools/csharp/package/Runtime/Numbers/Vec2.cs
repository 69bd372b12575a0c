#nullable enable
using System;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>A point or a direction in the plane. Its measures are exact, and then rounded once.</summary>
    public struct Vec2 : IEquatable<Vec2>
    {
        public Fixed X;
        public Fixed Y;

        [MethodImpl(AggressiveInlining)]
        public Vec2(Fixed x, Fixed y) => this = FromRaw(x.Raw, y.Raw);

        public readonly Fixed Length => Fixed.FromRaw(LengthOf(X.Raw, Y.Raw));

        /// <summary>The vector of length 1 in the same direction. Zero stays zero.</summary>
        public readonly Vec2 Normalized
        {
            get
            {
                long x = X.Raw, y = Y.Raw;
                if (!RawMath.AreSmall(x, y)) return Native.lockstow_vec2_normalized(this);
                if ((x | y) == 0) return default;
                int room = RawMath.Headroom(x, y);
                long length = RawMath.Root((ulong)((x * x) + (y * y)) << (2 * room));
                return FromRaw(RawMath.Share(x, room, length), RawMath.Share(y, room, length));
            }
        }

        private readonly bool IsSmall
        {
            [MethodImpl(AggressiveInlining)]
            get => RawMath.AreSmall(X.Raw, Y.Raw);
        }

        public static Fixed Dot(Vec2 a, Vec2 b) => Fixed.FromRaw(a.IsSmall && b.IsSmall
            ? RawMath.RoundProduct((a.X.Raw * b.X.Raw) + (a.Y.Raw * b.Y.Raw))
            : Native.lockstow_vec2_dot(a, b));

        /// <summary>Positive when <paramref name="b"/> lies counter-clockwise of <paramref name="a"/>.</summary>
        public static Fixed Cross(Vec2 a, Vec2 b) => Fixed.FromRaw(a.IsSmall && b.IsSmall
            ? RawMath.RoundProduct((a.X.Raw * b.Y.Raw) - (a.Y.Raw * b.X.Raw))
            : Native.lockstow_vec2_cross(a, b));

        public static Fixed Distance(Vec2 a, Vec2 b) => Fixed.FromRaw(LengthOf(
            RawMath.Subtract(a.X.Raw, b.X.Raw), RawMath.Subtract(a.Y.Raw, b.Y.Raw)));

        public static Vec2 Lerp(Vec2 from, Vec2 to, Fixed share) =>
            new(FixedMath.Lerp(from.X, to.X, share), FixedMath.Lerp(from.Y, to.Y, share));

        [MethodImpl(AggressiveInlining)]
        public static Vec2 operator +(Vec2 a, Vec2 b) =>
            FromRaw(RawMath.Add(a.X.Raw, b.X.Raw), RawMath.Add(a.Y.Raw, b.Y.Raw));

        [MethodImpl(AggressiveInlining)]
        public static Vec2 operator -(Vec2 a, Vec2 b) =>
            FromRaw(RawMath.Subtract(a.X.Raw, b.X.Raw), RawMath.Subtract(a.Y.Raw, b.Y.Raw));

        public static Vec2 operator *(Vec2 a, Fixed factor) =>
            FromRaw(RawMath.Multiply(a.X.Raw, factor.Raw), RawMath.Multiply(a.Y.Raw, factor.Raw));

        public static Vec2 operator /(Vec2 a, Fixed divisor) =>
            FromRaw(RawMath.Divide(a.X.Raw, divisor.Raw), RawMath.Divide(a.Y.Raw, divisor.Raw));

        public static Vec2 operator -(Vec2 a) => default(Vec2) - a;
        public static Vec2 operator *(Fixed factor, Vec2 a) => a * factor;
        public static bool operator ==(Vec2 a, Vec2 b) => a.X == b.X && a.Y == b.Y;
        public static bool operator !=(Vec2 a, Vec2 b) => !(a == b);

        public readonly bool Equals(Vec2 other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Vec2 other && this == other;
        public override readonly int GetHashCode() => HashCode.Combine(X, Y);
        public override readonly string ToString() => $"({X}, {Y})";

        private static long LengthOf(long x, long y) => RawMath.AreSmall(x, y)
            ? RawMath.Root((ulong)((x * x) + (y * y)))
            : Native.lockstow_vec2_length(FromRaw(x, y));

        [MethodImpl(AggressiveInlining)]
        private static unsafe Vec2 FromRaw(long x, long y)
        {
            Words words;
            words.X = x;
            words.Y = y;
            return *(Vec2*)&words;
        }

        // Mono fills a struct of integers much faster than one of structs.
        private struct Words
        {
            public long X, Y;
        }
    }
}
