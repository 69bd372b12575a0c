#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lockstow
{
    /// <summary>What a <see cref="CustomTransport"/> has received.</summary>
    public readonly struct Packet
    {
        /// <summary>The bytes are copied before the transport is next called.</summary>
        public Packet(ulong from, ReadOnlyMemory<byte> bytes) => (From, Bytes, IsLoss) = (from, bytes, false);

        private Packet(ulong from, string why) => (From, Bytes, IsLoss) = (from, Encoding.UTF8.GetBytes(why), true);

        public ulong From { get; }
        public ReadOnlyMemory<byte> Bytes { get; }
        public bool IsLoss { get; }

        /// <summary>Says that the connection to a peer has ended.</summary>
        public static Packet Loss(ulong peer, string why) => new(peer, why);
    }

    /// <summary>
    /// Your own networking, such as a store's relay. Peers have numbers other than 0, the same on every machine, and
    /// one must not be able to pass for another. No method may block. What one throws comes out of the update that
    /// called it.
    /// </summary>
    public abstract unsafe class CustomTransport : Transport
    {
        private static readonly LockstowTransportType.Send SendCallback = OnSend;
        private static readonly LockstowTransportType.Receive ReceiveCallback = OnReceive;
        private static readonly LockstowTransportType.Flush FlushCallback = OnFlush;
        private static readonly LockstowTransportType.Trust TrustCallback = OnTrust;
        private static readonly LockstowPlayersCallback PlayersCallback = OnPlayers;

        private IntPtr _received;
        private int _room;

        /// <summary>
        /// To start a match, give this peer's own number as the host. A packet may be limited to as few as 256 bytes.
        /// </summary>
        protected CustomTransport(ulong self, ulong host, int maxPacketSize = 1100)
        {
            var type = new LockstowTransportType
            {
                context = Context,
                self = self,
                host = host,
                send = Marshal.GetFunctionPointerForDelegate(SendCallback),
                receive = Marshal.GetFunctionPointerForDelegate(ReceiveCallback),
                flush = Marshal.GetFunctionPointerForDelegate(FlushCallback),
                trust = Marshal.GetFunctionPointerForDelegate(TrustCallback),
            };
            IntPtr handle;
            Own(Native.lockstow_transport_new(&type, &handle), &handle);
            try
            {
                Native.Check(Native.lockstow_transport_set_max_packet_size(handle, Native.Unsigned(maxPacketSize)));
                Native.Check(Native.lockstow_transport_on_players(handle,
                    Marshal.GetFunctionPointerForDelegate(PlayersCallback)));
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>A reliable packet must arrive once and in order.</summary>
        protected abstract void Send(ulong peer, bool reliable, ReadOnlySpan<byte> bytes);

        /// <summary>False when nothing has arrived.</summary>
        protected abstract bool TryReceive(out Packet packet);

        /// <summary>Called after the last <see cref="Send"/> of an update.</summary>
        protected virtual void Flush()
        {
        }

        /// <summary>The peer is a player or the host, or is asked whether it is the host.</summary>
        protected virtual void Trust(ulong peer)
        {
        }

        /// <summary>Who is in the match now: the host first, or nobody once it is over.</summary>
        protected virtual void PlayersChanged(ulong[] peers)
        {
        }

        private protected sealed override void Release() => Marshal.FreeHGlobal(_received);

        /// <summary>Runs one of the methods above, and keeps what it throws.</summary>
        private static void Guard<T>(void* context, T argument, Action<CustomTransport, T> call)
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            try
            {
                call((CustomTransport)Contexts.Owner(context), argument);
            }
            catch (Exception thrown)
            {
                Callbacks.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(LockstowTransportType.Send))]
        private static void OnSend(void* context, ulong to, byte reliable, void* data, nuint size) =>
            Guard(context, (to, reliable, data: (IntPtr)data, size), static (self, sent) =>
                self.Send(sent.to, sent.reliable != 0, new ReadOnlySpan<byte>((void*)sent.data, (int)sent.size)));

        [MonoPInvokeCallback(typeof(LockstowTransportType.Receive))]
        private static byte OnReceive(void* context, LockstowPacket* packet)
        {
            *packet = default;
            Guard(context, (IntPtr)packet, static (self, into) => self.Receive((LockstowPacket*)into));
            return Native.Flag(packet->data != null);
        }

        [MonoPInvokeCallback(typeof(LockstowTransportType.Flush))]
        private static void OnFlush(void* context) => Guard(context, 0, static (self, _) => self.Flush());

        [MonoPInvokeCallback(typeof(LockstowTransportType.Trust))]
        private static void OnTrust(void* context, ulong peer) =>
            Guard(context, peer, static (self, one) => self.Trust(one));

        [MonoPInvokeCallback(typeof(LockstowPlayersCallback))]
        private static void OnPlayers(void* context, ulong* peers, nuint count) =>
            Guard(
                context, new Span<ulong>(peers, (int)count).ToArray(), static (self, all) => self.PlayersChanged(all));

        private void Receive(LockstowPacket* into)
        {
            if (!TryReceive(out Packet packet)) return;
            int size = packet.Bytes.Length;
            if (size >= _room)
            {
                IntPtr larger = Marshal.AllocHGlobal(size + 1024);
                Marshal.FreeHGlobal(_received);
                (_received, _room) = (larger, size + 1024);
            }
            packet.Bytes.Span.CopyTo(new Span<byte>((void*)_received, size));
            *into = new LockstowPacket
            {
                from = packet.From,
                data = (void*)_received,
                size = (nuint)size,
                lost = Native.Flag(packet.IsLoss),
            };
        }
    }
}
