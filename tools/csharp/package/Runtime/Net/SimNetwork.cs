#nullable enable
using System;

namespace Lockstow
{
    /// <summary>How packets fare in one direction. The default is a perfect link.</summary>
    public struct LinkQuality
    {
        /// <summary>One way.</summary>
        public TimeSpan Latency { get; set; }

        /// <summary>Each packet takes up to this much more or less.</summary>
        public TimeSpan Jitter { get; set; }

        public Fixed LossPercent { get; set; }

        /// <summary>The mean length of a run of losses; 0 or 1 for independent ones.</summary>
        public int BurstPackets { get; set; }

        public int DuplicatePercent { get; set; }
        public int ReorderPercent { get; set; }

        /// <summary>Of the sender's uplink; 0 for no cap.</summary>
        public ulong BitsPerSecond { get; set; }

        internal readonly LockstowLinkQuality ToNative() => new()
        {
            latency_microseconds = checked((uint)Native.Microseconds(Latency)),
            jitter_microseconds = checked((uint)Native.Microseconds(Jitter)),
            loss_percent = LossPercent.Raw,
            burst_packets = Native.Unsigned(BurstPackets),
            duplicate_percent = Native.Unsigned(DuplicatePercent),
            reorder_percent = Native.Unsigned(ReorderPercent),
            bits_per_second = BitsPerSecond,
        };
    }

    /// <summary>
    /// A network in memory with a virtual clock, to try a game under lag and loss in one program. The same seed and
    /// calls give the same packets at the same times. Disposing of it disposes of its transports.
    /// </summary>
    public sealed unsafe class SimNetwork : NativeObject
    {
        public SimNetwork(ulong seed = 1, LinkQuality quality = default)
        {
            LockstowLinkQuality native = quality.ToNative();
            IntPtr handle;
            Own(Native.lockstow_sim_new(seed, &native, &handle), &handle);
        }

        /// <summary>The time to give to each update.</summary>
        public TimeSpan Now { get; private set; }

        /// <summary>A new machine. Peers' numbers count from 1, and the first is the host.</summary>
        public Transport AddPeer() => new Machine(this);

        /// <summary>Moves the clock on, so that packets arrive. Call it once before each round of updates.</summary>
        public void Advance(TimeSpan time)
        {
            long now;
            Native.Check(Native.lockstow_sim_advance(Handle, Native.Microseconds(time), &now));
            Now = Native.Time(now);
        }

        /// <summary>Changes every link, or with two peers one link in one direction.</summary>
        public void SetQuality(LinkQuality quality, ulong from = 0, ulong to = 0)
        {
            LockstowLinkQuality native = quality.ToNative();
            Native.Check(Native.lockstow_sim_set_quality(Handle, from, to, &native));
        }

        /// <summary>Makes every transport refuse a longer packet. Call it before making sessions.</summary>
        public void SetMaxPacketSize(int bytes) =>
            Native.Check(Native.lockstow_sim_set_max_packet_size(Handle, Native.Unsigned(bytes)));

        /// <summary>Cuts every link between these peers and everyone else, until <see cref="Heal"/>.</summary>
        public void Partition(params ulong[] peers)
        {
            fixed (ulong* first = peers)
            {
                Native.Check(Native.lockstow_sim_partition(Handle, first, (nuint)peers.Length));
            }
        }

        public void Heal() => Native.Check(Native.lockstow_sim_heal(Handle));

        /// <summary>Holds everything to and from a peer for a while, and then delivers it at once.</summary>
        public void Lag(ulong peer, TimeSpan time) =>
            Native.Check(Native.lockstow_sim_lag(Handle, peer, Native.Microseconds(time)));

        /// <summary>As if the peer's program had been killed and started again, to ask the host for a place.</summary>
        public void Restart(ulong peer, ulong host) => Native.Check(Native.lockstow_sim_restart(Handle, peer, host));

        private protected override Status Free(IntPtr handle) => Native.lockstow_sim_free(handle);

        private sealed class Machine : Transport
        {
            public Machine(SimNetwork network)
            {
                IntPtr handle;
                Own(Native.lockstow_sim_add_peer(network.Handle, &handle), &handle, network);
            }
        }
    }
}
