#nullable enable
using System;

namespace Lockstow
{
    /// <summary>What every peer must agree on. A recording stores it.</summary>
    public sealed unsafe class Setup
    {
        public Setup()
        {
        }

        internal Setup(LockstowSetup* given)
        {
            (Players, Seed, Cheats) = ((int)given->players, given->seed, given->cheats != 0);
            Content = given->content != IntPtr.Zero ? new Content(given->content) : null;
            Limits = *(Limits*)&given->limits;
            Settings = Native.Copy(given->settings, given->settings_size);
        }

        /// <summary>From 1 to 16.</summary>
        public int Players { get; set; } = 1;

        public ulong Seed { get; set; }

        /// <summary>For the rules. In a setup that Lockstow gave you, it lasts as long as what gave it.</summary>
        public Content? Content { get; set; }

        /// <summary>Whether players may issue the game's commands, such as <c>spawn</c>.</summary>
        public bool Cheats { get; set; }

        public Limits Limits { get; set; }

        /// <summary>Your own game's, such as the map. They may come from a peer or a file, so check them.</summary>
        public byte[] Settings { get; set; } = Array.Empty<byte>();

        internal LockstowSetup* ToNative(Pins pins)
        {
            Limits limits = Limits;
            return pins.One(new LockstowSetup
            {
                players = Native.Unsigned(Players),
                seed = Seed,
                content = Content?.Handle ?? IntPtr.Zero,
                cheats = Native.Flag(Cheats),
                limits = *(LockstowLimits*)&limits,
                settings = pins.Copy(Settings),
                settings_size = (nuint)Settings.Length,
            });
        }
    }

    /// <summary>The most that the rules hold; 0 is the default.</summary>
    public struct Limits
    {
        public uint Actors, Stacks, Traits, TagParts, Spawners;
    }
}
