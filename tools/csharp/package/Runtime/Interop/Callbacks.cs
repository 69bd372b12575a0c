#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>
    /// Carries an exception past native frames. A callback catches all, and gives it to <see cref="Keep"/>;
    /// <see cref="Native.Check"/> throws it again once the native call is back.
    /// </summary>
    internal static unsafe class Callbacks
    {
        [ThreadStatic]
        private static ExceptionDispatchInfo? _kept;

        /// <summary>Only the first is kept, since later ones tend to follow from it.</summary>
        public static void Keep(Exception thrown) => _kept ??= ExceptionDispatchInfo.Capture(thrown);

        public static void Rethrow()
        {
            if (_kept != null) Take()!.Throw();
        }

        public static ExceptionDispatchInfo? Take()
        {
            ExceptionDispatchInfo? kept = _kept;
            _kept = null;
            return kept;
        }

        /// <summary>Hides what an earlier callback threw from the calls that this one makes.</summary>
        public static Scope Enter() => new(Take());

        /// <summary>The object whose <see cref="GCHandle"/> is a callback's context.</summary>
        public static T Target<T>(void* context) where T : class => (T)GCHandle.FromIntPtr((IntPtr)context).Target!;

        internal readonly ref struct Scope
        {
            private readonly ExceptionDispatchInfo? _earlier;

            public Scope(ExceptionDispatchInfo? earlier) => _earlier = earlier;

            public void Dispose()
            {
                if (_earlier != null) _kept = _earlier;
            }
        }
    }

    /// <summary>IL2CPP knows this by its name, and makes a native entry for the static method that has it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>Unity's linker knows this by its name, and keeps what has it.</summary>
    [AttributeUsage(AttributeTargets.Field)]
    internal sealed class PreserveAttribute : Attribute
    {
    }
}
