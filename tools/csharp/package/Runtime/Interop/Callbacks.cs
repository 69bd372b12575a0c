#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using static System.Runtime.CompilerServices.MethodImplOptions;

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

        // How many threads have one. It is nearly always 0, and far quicker to read than a thread's own field.
        private static int _keepers;

        /// <summary>Only the first is kept, since later ones tend to follow from it.</summary>
        public static void Keep(Exception thrown) => Exchange(_kept ?? ExceptionDispatchInfo.Capture(thrown));

        [MethodImpl(AggressiveInlining)]
        public static void Rethrow()
        {
            if (_keepers != 0) Exchange(null)?.Throw();
        }

        [MethodImpl(AggressiveInlining)]
        public static ExceptionDispatchInfo? Take() => _keepers != 0 ? Exchange(null) : null;

        /// <summary>Hides what an earlier callback threw from the calls that this one makes.</summary>
        [MethodImpl(AggressiveInlining)]
        public static Scope Enter() => new(Take());

        private static ExceptionDispatchInfo? Exchange(ExceptionDispatchInfo? next)
        {
            ExceptionDispatchInfo? kept = _kept;
            _kept = next;
            Interlocked.Add(ref _keepers, (next != null ? 1 : 0) - (kept != null ? 1 : 0));
            return kept;
        }

        internal readonly ref struct Scope
        {
            private readonly ExceptionDispatchInfo? _earlier;

            public Scope(ExceptionDispatchInfo? earlier) => _earlier = earlier;

            [MethodImpl(AggressiveInlining)]
            public void Dispose()
            {
                if (_earlier != null) Exchange(_earlier);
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
