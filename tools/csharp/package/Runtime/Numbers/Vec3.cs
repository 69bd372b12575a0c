#nullable enable
using System;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>A point or a direction in space. Its measures are exact, and then rounded once.</summary>
    public struct Vec3 : IEquatable<Vec3>
    {
        public Fixed X;
        public Fixed Y;
        public Fixed Z;

        [MethodImpl(AggressiveInlining)]
        public Vec3(Fixed x, Fixed y, Fixed z) => this = FromRaw(x.Raw, y.Raw, z.Raw);

        public readonly Fixed Length => Fixed.FromRaw(LengthOf(X.Raw, Y.Raw, Z.Raw));

        /// <summary>The vector of length 1 in the same direction. Zero stays zero.</summary>
        public readonly Vec3 Normalized
        {
            get
            {
                long x = X.Raw, y = Y.Raw, z = Z.Raw;
                if (!RawMath.AreSmall(x, y, z)) return Native.lockstow_vec3_normalized(this);
                if ((x | y | z) == 0) return default;
                int room = RawMath.Headroom(x, y, z);
                long length = RawMath.Root((ulong)((x * x) + (y * y) + (z * z)) << (2 * room));
                return FromRaw(
                    RawMath.Share(x, room, length), RawMath.Share(y, room, length), RawMath.Share(z, room, length));
            }
        }

        private readonly bool IsSmall
        {
            [MethodImpl(AggressiveInlining)]
            get => RawMath.AreSmall(X.Raw, Y.Raw, Z.Raw);
        }

        public static Fixed Dot(Vec3 a, Vec3 b) => Fixed.FromRaw(a.IsSmall && b.IsSmall
            ? RawMath.RoundProduct((a.X.Raw * b.X.Raw) + (a.Y.Raw * b.Y.Raw) + (a.Z.Raw * b.Z.Raw))
            : Native.lockstow_vec3_dot(a, b));

        /// <summary>At right angles to both: the x axis crossed with the y axis is the z axis.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) => a.IsSmall && b.IsSmall
            ? FromRaw(
                RawMath.RoundProduct((a.Y.Raw * b.Z.Raw) - (a.Z.Raw * b.Y.Raw)),
                RawMath.RoundProduct((a.Z.Raw * b.X.Raw) - (a.X.Raw * b.Z.Raw)),
                RawMath.RoundProduct((a.X.Raw * b.Y.Raw) - (a.Y.Raw * b.X.Raw)))
            : Native.lockstow_vec3_cross(a, b);

        public static Fixed Distance(Vec3 a, Vec3 b) => Fixed.FromRaw(LengthOf(
            RawMath.Subtract(a.X.Raw, b.X.Raw), RawMath.Subtract(a.Y.Raw, b.Y.Raw), RawMath.Subtract(a.Z.Raw, b.Z.Raw)));

        public static Vec3 Lerp(Vec3 from, Vec3 to, Fixed share) =>
            new(FixedMath.Lerp(from.X, to.X, share), FixedMath.Lerp(from.Y, to.Y, share), FixedMath.Lerp(from.Z, to.Z, share));

        [MethodImpl(AggressiveInlining)]
        public static Vec3 operator +(Vec3 a, Vec3 b) => FromRaw(
            RawMath.Add(a.X.Raw, b.X.Raw),
            RawMath.Add(a.Y.Raw, b.Y.Raw),
            RawMath.Add(a.Z.Raw, b.Z.Raw));

        [MethodImpl(AggressiveInlining)]
        public static Vec3 operator -(Vec3 a, Vec3 b) => FromRaw(
            RawMath.Subtract(a.X.Raw, b.X.Raw),
            RawMath.Subtract(a.Y.Raw, b.Y.Raw),
            RawMath.Subtract(a.Z.Raw, b.Z.Raw));

        public static Vec3 operator *(Vec3 a, Fixed factor) => FromRaw(
            RawMath.Multiply(a.X.Raw, factor.Raw),
            RawMath.Multiply(a.Y.Raw, factor.Raw),
            RawMath.Multiply(a.Z.Raw, factor.Raw));

        public static Vec3 operator /(Vec3 a, Fixed divisor) => FromRaw(
            RawMath.Divide(a.X.Raw, divisor.Raw),
            RawMath.Divide(a.Y.Raw, divisor.Raw),
            RawMath.Divide(a.Z.Raw, divisor.Raw));

        public static Vec3 operator -(Vec3 a) => default(Vec3) - a;
        public static Vec3 operator *(Fixed factor, Vec3 a) => a * factor;
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        public readonly bool Equals(Vec3 other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Vec3 other && this == other;
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override readonly string ToString() => $"({X}, {Y}, {Z})";

        private static long LengthOf(long x, long y, long z) => RawMath.AreSmall(x, y, z)
            ? RawMath.Root((ulong)((x * x) + (y * y) + (z * z)))
            : Native.lockstow_vec3_length(FromRaw(x, y, z));

        [MethodImpl(AggressiveInlining)]
        private static unsafe Vec3 FromRaw(long x, long y, long z)
        {
            Words words;
            words.X = x;
            words.Y = y;
            words.Z = z;
            return *(Vec3*)&words;
        }

        // Mono fills a struct of integers much faster than one of structs.
        private struct Words
        {
            public long X, Y, Z;
        }
    }
}
