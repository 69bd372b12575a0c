#nullable enable
using System;

namespace Lockstow
{
    /// <summary>A rotation in space. Start from <see cref="Identity"/>, since a product with zero is zero.</summary>
    public struct Quat : IEquatable<Quat>
    {
        public Fixed X;
        public Fixed Y;
        public Fixed Z;
        public Fixed W;

        public Quat(Fixed x, Fixed y, Fixed z, Fixed w) => (X, Y, Z, W) = (x, y, z, w);

        /// <summary>No turn.</summary>
        public static Quat Identity => new(0, 0, 0, 1);

        public readonly Fixed Length => Fixed.FromRaw(Native.lockstow_quat_length(this));

        /// <summary>The same turn, with a length of 1. Use it on a product that you keep.</summary>
        public readonly Quat Normalized => Native.lockstow_quat_normalized(this);

        /// <summary>The opposite turn.</summary>
        public readonly Quat Conjugate => new(-X, -Y, -Z, W);

        /// <summary>A turn about an axis of any length. A quarter turn about z takes x to y.</summary>
        public static Quat FromAxisAngle(Vec3 axis, Fixed radians) =>
            Native.lockstow_quat_from_axis_angle(axis, radians.Raw);

        public static Fixed Dot(Quat a, Quat b) => Fixed.FromRaw(Native.lockstow_quat_dot(a, b));

        /// <summary>The turn that lies this share, from 0 to 1, of the shorter way between two.</summary>
        public static Quat Slerp(Quat from, Quat to, Fixed share) => Native.lockstow_quat_slerp(from, to, share.Raw);

        public readonly Vec3 Rotate(Vec3 vector) => Native.lockstow_quat_rotate(this, vector);

        /// <summary>Turns by <paramref name="b"/>, and then by <paramref name="a"/>.</summary>
        public static Quat operator *(Quat a, Quat b) => Native.lockstow_quat_multiply(a, b);

        public static bool operator ==(Quat a, Quat b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z && a.W == b.W;
        public static bool operator !=(Quat a, Quat b) => !(a == b);

        public readonly bool Equals(Quat other) => this == other;
        public override readonly bool Equals(object? obj) => obj is Quat other && this == other;
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z, W);
        public override readonly string ToString() => $"({X}, {Y}, {Z}, {W})";
    }
}
