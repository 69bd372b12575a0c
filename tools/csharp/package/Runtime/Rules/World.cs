#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lockstow
{
    public abstract partial class Game
    {
        private World? _world;

        /// <summary>The inventories, equipment and belts of a game that uses the rules. It lasts as long as the game.</summary>
        public World World => _world ??= new World(this);
    }

    /// <summary>
    /// Inventories, equipment and belts. Every change is a command, and a refused command is no exception: see its
    /// outcome. Your own game applies commands while it is created and in its step. The rules alone take them at any
    /// time outside a session. A <c>player</c> of null is the game's own code, which may issue any command.
    /// </summary>
    public sealed unsafe partial class World
    {
        private readonly Game _game;

        internal World(Game game) => _game = game;

        internal IntPtr Handle => _game.Handle;

        /// <summary>Runs a command now.</summary>
        public Outcome Apply<T>(T command, int? player = null) where T : ICommand =>
            ApplyBytes(Arguments.Encode(command), player);

        /// <summary>The same in the text of scenarios, such as "hero give potion*3". Bad text throws.</summary>
        public Outcome Apply(string command, int? player = null) => ApplyBytes(Encode(command), player);

        /// <summary>The same for one command in its wire form.</summary>
        public Outcome ApplyBytes(ReadOnlySpan<byte> command, int? player = null)
        {
            LockstowOutcome outcome;
            fixed (byte* data = &MemoryMarshal.GetReference(command))
            {
                Native.Check(Native.lockstow_apply_bytes(Handle, Issuer(player), data, (nuint)command.Length, &outcome));
            }
            return new(outcome);
        }

        /// <summary>From a step: applies each seat's list of commands, in an order that is fair to the players.</summary>
        public void ApplyInputs(Inputs inputs) =>
            Native.Check(Native.lockstow_apply_inputs(Handle, inputs.InC, (nuint)inputs.Players));

        /// <summary>What applying a command would do now. Nothing changes, so a UI may ask at any time.</summary>
        public Preview Preview<T>(T command, int? player = null) where T : ICommand =>
            PreviewBytes(Arguments.Encode(command), player);

        public Preview Preview(string command, int? player = null) => PreviewBytes(Encode(command), player);

        public Preview PreviewBytes(ReadOnlySpan<byte> command, int? player = null)
        {
            LockstowPreview preview = default;
            fixed (byte* data = &MemoryMarshal.GetReference(command))
            {
                Native.Check(Native.lockstow_preview_bytes(Handle, Issuer(player), data, (nuint)command.Length, &preview));
            }
            return new(preview);
        }

        /// <summary>The wire form of a command's text.</summary>
        public byte[] Encode(string command) => Native.Fetch<byte>(Handle, (game, buffer, room, size) =>
        {
            fixed (byte* text = Native.Utf8(command, stackalloc byte[Names.Room]))
            {
                return Native.lockstow_encode_command(game, text, buffer, room, size);
            }
        }, guess: 64);

        /// <summary>A command as text, for a log.</summary>
        public string Print<T>(T command) where T : ICommand => PrintBytes(Arguments.Encode(command));

        public string PrintBytes(ReadOnlySpan<byte> command)
        {
            byte[] wire = command.ToArray();
            return Native.Text((text, room, size) =>
            {
                fixed (byte* data = wire)
                {
                    return Native.lockstow_print_command(Handle, data, (nuint)wire.Length, text, room, size);
                }
            });
        }

        /// <summary>An event as one line of text, for a log.</summary>
        public string Print(RulesEvent happened) => Native.Text((text, room, size) =>
        {
            LockstowEvent native = happened.InC;
            return Native.lockstow_print_event(Handle, &native, text, room, size);
        });

        internal static uint Issuer(int? player) => player switch
        {
            null => Native.LOCKSTOW_NOBODY,
            >= 0 and < (int)Native.LOCKSTOW_NOBODY => (uint)player,
            _ => throw new ArgumentOutOfRangeException(nameof(player), player, "There is no such player."),
        };
    }
}
