#nullable enable
using System;

namespace Lockstow
{
    /// <summary>A point or a direction in space. Its measures are exact, and then rounded once.</summary>
    public struct Vec3 : IEquatable<Vec3>
    {
        public Fixed X;
        public Fixed Y;
        public Fixed Z;

        public Vec3(Fixed x, Fixed y, Fixed z) => (X, Y, Z) = (x, y, z);

        public readonly Fixed Length => Fixed.FromRaw(Native.lockstow_vec3_length(this));

        /// <summary>The vector of length 1 in the same direction. Zero stays zero.</summary>
        public readonly Vec3 Normalized => Native.lockstow_vec3_normalized(this);

        private readonly bool IsSmall => X.IsSmall && Y.IsSmall && Z.IsSmall;

        public static Fixed Dot(Vec3 a, Vec3 b) => a.IsSmall && b.IsSmall
            ? Fixed.FromProduct((a.X.Raw * b.X.Raw) + (a.Y.Raw * b.Y.Raw) + (a.Z.Raw * b.Z.Raw))
            : Fixed.FromRaw(Native.lockstow_vec3_dot(a, b));

        /// <summary>At right angles to both: the x axis crossed with the y axis is the z axis.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) => Native.lockstow_vec3_cross(a, b);

        public static Fixed Distance(Vec3 a, Vec3 b) => (a - b).Length;

        public static Vec3 Lerp(Vec3 from, Vec3 to, Fixed share) =>
            new(FixedMath.Lerp(from.X, to.X, share), FixedMath.Lerp(from.Y, to.Y, share), FixedMath.Lerp(from.Z, to.Z, share));

        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator -(Vec3 a) => new(-a.X, -a.Y, -a.Z);
        public static Vec3 operator *(Vec3 a, Fixed factor) => new(a.X * factor, a.Y * factor, a.Z * factor);
        public static Vec3 operator *(Fixed factor, Vec3 a) => a * factor;
        public static Vec3 operator /(Vec3 a, Fixed divisor) => new(a.X / divisor, a.Y / divisor, a.Z / divisor);
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        public readonly bool Equals(Vec3 other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Vec3 other && this == other;
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override readonly string ToString() => $"({X}, {Y}, {Z})";
    }
}
