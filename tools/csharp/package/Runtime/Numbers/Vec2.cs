#nullable enable
using System;

namespace Lockstow
{
    /// <summary>A point or a direction in the plane. Its measures are exact, and then rounded once.</summary>
    public struct Vec2 : IEquatable<Vec2>
    {
        public Fixed X;
        public Fixed Y;

        public Vec2(Fixed x, Fixed y) => (X, Y) = (x, y);

        public readonly Fixed Length => Fixed.FromRaw(Native.lockstow_vec2_length(this));

        /// <summary>The vector of length 1 in the same direction. Zero stays zero.</summary>
        public readonly Vec2 Normalized => Native.lockstow_vec2_normalized(this);

        private readonly bool IsSmall => X.IsSmall && Y.IsSmall;

        public static Fixed Dot(Vec2 a, Vec2 b) => a.IsSmall && b.IsSmall
            ? Fixed.FromProduct((a.X.Raw * b.X.Raw) + (a.Y.Raw * b.Y.Raw))
            : Fixed.FromRaw(Native.lockstow_vec2_dot(a, b));

        /// <summary>Positive when <paramref name="b"/> lies counter-clockwise of <paramref name="a"/>.</summary>
        public static Fixed Cross(Vec2 a, Vec2 b) => Fixed.FromRaw(Native.lockstow_vec2_cross(a, b));

        public static Fixed Distance(Vec2 a, Vec2 b) => (a - b).Length;

        public static Vec2 Lerp(Vec2 from, Vec2 to, Fixed share) =>
            new(FixedMath.Lerp(from.X, to.X, share), FixedMath.Lerp(from.Y, to.Y, share));

        public static Vec2 operator +(Vec2 a, Vec2 b) => new(a.X + b.X, a.Y + b.Y);
        public static Vec2 operator -(Vec2 a, Vec2 b) => new(a.X - b.X, a.Y - b.Y);
        public static Vec2 operator -(Vec2 a) => new(-a.X, -a.Y);
        public static Vec2 operator *(Vec2 a, Fixed factor) => new(a.X * factor, a.Y * factor);
        public static Vec2 operator *(Fixed factor, Vec2 a) => a * factor;
        public static Vec2 operator /(Vec2 a, Fixed divisor) => new(a.X / divisor, a.Y / divisor);
        public static bool operator ==(Vec2 a, Vec2 b) => a.X == b.X && a.Y == b.Y;
        public static bool operator !=(Vec2 a, Vec2 b) => !(a == b);

        public readonly bool Equals(Vec2 other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Vec2 other && this == other;
        public override readonly int GetHashCode() => HashCode.Combine(X, Y);
        public override readonly string ToString() => $"({X}, {Y})";
    }
}
