#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>
    /// Something that the native library holds. Use it from one thread at a time, and dispose of it when you are done.
    /// Any order will do: what needs this, as a session needs its game, is disposed of first. One that you forget stays
    /// as it is until the program ends or Unity reloads its scripts.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        // There is no finalizer, since it would call a game's or a transport's code from another thread.
        private static readonly LinkedList<NativeObject> Owned = new();

        private readonly List<NativeObject> _users = new();
        private NativeObject[] _used = Array.Empty<NativeObject>();
        private LinkedListNode<NativeObject>? _owned;
        private void* _context;
        private nint _handle;

        static NativeObject() => AppDomain.CurrentDomain.DomainUnload += (_, _) => DisposeOfAll();

        private protected NativeObject()
        {
        }

        /// <summary>All that has yet to be disposed of, oldest first, for finding a leak.</summary>
        public static IReadOnlyList<NativeObject> Undisposed
        {
            get
            {
                lock (Owned) return new List<NativeObject>(Owned);
            }
        }

        public bool IsDisposed { get; private set; }

        internal IntPtr Handle
        {
            [MethodImpl(AggressiveInlining)]
            get => _handle != 0 ? _handle : throw Unusable();
        }

        internal bool IsNew => _handle == 0 && !IsDisposed;

        /// <summary>What a callback finds this by.</summary>
        internal void* Context => _context != null ? _context : _context = Contexts.Add(this);

        /// <summary>It may be called twice, but not from a callback that this is running.</summary>
        public void Dispose()
        {
            if (_owned == null) return;
            while (_users.Count != 0)
            {
                NativeObject user = _users[^1];
                try
                {
                    user.Dispose();
                }
                catch
                {
                    // A transport may throw as a session says goodbye, and the session is then gone all the same.
                    if (user.IsDisposed) Dispose();
                    throw;
                }
            }
            Status status = Free(_handle);
            if (status == Status.Ok) Forget();
            GC.SuppressFinalize(this);
            Native.Check(status);
        }

        /// <summary>Takes a handle to free before any of <paramref name="used"/>.</summary>
        internal void Own(IntPtr handle, params NativeObject[] used)
        {
            (_handle, _used) = (handle, used);
            foreach (NativeObject one in used) one._users.Add(this);
            lock (Owned) _owned = Owned.AddLast(this);
        }

        /// <summary>Owns what a call made, and then checks the call. If that throws, nothing is left behind.</summary>
        internal void Own(Status status, IntPtr* handle, params NativeObject[] used)
        {
            try
            {
                Native.Check(status);
            }
            catch
            {
                if (status == Status.Ok) Free(*handle);
                Callbacks.Take();
                Forget();
                throw;
            }
            Own(*handle, used);
        }

        /// <summary>Takes a handle that something else will free.</summary>
        internal void Borrow(IntPtr handle) => _handle = handle;

        /// <summary>Called once the handle is freed.</summary>
        internal void Forget()
        {
            if (IsDisposed) return;
            (_handle, IsDisposed) = (0, true);
            foreach (NativeObject one in _used) one._users.Remove(this);
            Contexts.Remove(ref _context);
            lock (Owned) _owned?.List!.Remove(_owned);
            _owned = null;
            Release();
        }

        private protected abstract Status Free(IntPtr handle);

        private protected virtual void Release()
        {
        }

        private protected Exception Unusable() => IsDisposed
            ? new ObjectDisposedException(GetType().Name, "It has been disposed of, or something that it needs has.")
            : new InvalidOperationException(
                $"This {GetType().Name} has not started. Make it with Game.Create, and set it up in Start.");

        private static void DisposeOfAll()
        {
            foreach (NativeObject forgotten in Undisposed)
            {
                try
                {
                    forgotten.Dispose();
                }
                catch (Exception thrown)
                {
                    Console.Error.WriteLine(thrown);
                }
            }
        }
    }
}
