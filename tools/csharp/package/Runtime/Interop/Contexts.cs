#nullable enable
using System;
using System.Collections.Generic;

namespace Lockstow
{
    /// <summary>
    /// The objects that callbacks belong to. A context is a place in one array, since Mono follows a <c>GCHandle</c> by
    /// a call into its runtime.
    /// </summary>
    internal static unsafe class Contexts
    {
        private static readonly Stack<int> FreePlaces = new();

        // It is read with no lock. That is safe because a larger array has all that the smaller one had.
        private static volatile object?[] _owners = new object?[16];
        private static int _lastPlace;

        /// <summary>Keeps the owner alive until <see cref="Remove"/>. A context is never null.</summary>
        public static void* Add(object owner)
        {
            lock (FreePlaces)
            {
                int place = FreePlaces.Count != 0 ? FreePlaces.Pop() : ++_lastPlace;
                object?[] owners = _owners;
                if (place == owners.Length) Array.Resize(ref owners, 2 * place);
                owners[place] = owner;
                _owners = owners;
                return (void*)place;
            }
        }

        public static object Owner(void* context) => _owners[(int)context]!;

        /// <summary>Null does nothing.</summary>
        public static void Remove(ref void* context)
        {
            if (context == null) return;
            lock (FreePlaces)
            {
                _owners[(int)context] = null;
                FreePlaces.Push((int)context);
            }
            context = null;
        }
    }
}
