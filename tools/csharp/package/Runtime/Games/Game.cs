#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>
    /// One simulation. Derive your own from <see cref="Game{TState}"/>, or use <see cref="RulesGame"/>. While a session
    /// or a playback has it, only that may change it.
    /// </summary>
    public abstract unsafe partial class Game : NativeObject
    {
        private static readonly Native.ListCall<LockstowOwnEvent> FetchEvents = Native.lockstow_own_events;

        private LockstowOwnEvent[] _rawEvents = Array.Empty<LockstowOwnEvent>();
        private OwnEvent[] _events = Array.Empty<OwnEvent>();
        private readonly ByteStore _eventBytes = new();

        private protected Game()
        {
        }

        /// <summary>The frame being run, or between frames the next one.</summary>
        public uint Frame
        {
            get
            {
                uint frame;
                Native.Check(Native.lockstow_frame(Handle, &frame));
                return frame;
            }
        }

        /// <summary>The hash of the whole state. Compare it between frames to see whether two games agree.</summary>
        public ulong Hash
        {
            get
            {
                ulong hash;
                Native.Check(Native.lockstow_hash(Handle, &hash));
                return hash;
            }
        }

        /// <summary>
        /// Null unless the last frame ended the match. In a session, use <see cref="Session.Result"/>.
        /// </summary>
        public MatchResult? Result
        {
            get
            {
                LockstowResult result;
                Native.Check(Native.lockstow_result(Handle, &result));
                return MatchResult.Of(result);
            }
        }

        /// <summary>
        /// What <c>Emit</c> logged in the frame being run, or between frames in the last one. The list lasts until this
        /// is next read. In a session, use <see cref="Session.Events"/>.
        /// </summary>
        public ArraySegment<OwnEvent> OwnEvents
        {
            get
            {
                int count = Native.Fetch(Handle, FetchEvents, ref _rawEvents).Count;
                if (_events.Length < count) _events = new OwnEvent[_rawEvents.Length];
                _eventBytes.Clear();
                for (int at = 0; at < count; ++at)
                {
                    LockstowOwnEvent raw = _rawEvents[at];
                    _events[at] = new OwnEvent(raw.type, _eventBytes.Add(raw.data, raw.size));
                }
                return new ArraySegment<OwnEvent>(_events, 0, count);
            }
        }

        internal bool AllowsFloats { get; private protected set; }

        /// <summary>Makes a game in its starting state. What its <c>Start</c> throws comes out of this.</summary>
        public static TGame Create<TGame>(Setup setup) where TGame : Game, new() => Create(setup, GameType.New<TGame>);

        /// <summary>The same for a class whose constructor takes arguments.</summary>
        public static TGame Create<TGame>(Setup setup, Func<TGame> make) where TGame : Game
        {
            TGame game = make();
            game.Begin(setup);
            return game;
        }

        /// <summary>Runs a frame in which every seat has an empty input, and gives its hash.</summary>
        public ulong Advance() => Advance(null, 0);

        /// <summary>Runs a frame with an input for each of the first seats, and gives its hash.</summary>
        public ulong Advance<TInput>(params TInput[] inputs) where TInput : unmanaged =>
            Advance(new ReadOnlySpan<TInput>(inputs));

        /// <inheritdoc cref="Advance{TInput}(TInput[])"/>
        public ulong Advance<TInput>(ReadOnlySpan<TInput> inputs) where TInput : unmanaged
        {
            if (inputs.Length > Seats.Most)
            {
                throw new ArgumentException("There are more inputs than seats.", nameof(inputs));
            }
            TInput* copies = stackalloc TInput[inputs.Length];
            LockstowInput* seats = stackalloc LockstowInput[inputs.Length];
            inputs.CopyTo(new Span<TInput>(copies, inputs.Length));
            for (int at = 0; at < inputs.Length; ++at)
            {
                Layout<TInput>.Prepare(copies + at, AllowsFloats);
                seats[at] = new LockstowInput { present = 1, data = copies + at, size = (nuint)sizeof(TInput) };
            }
            return Advance(seats, inputs.Length);
        }

        /// <summary>The same with inputs of any length. Null is a seat with nobody in it.</summary>
        public ulong AdvanceBytes(params byte[]?[] inputs)
        {
            using var pins = new Pins();
            return Advance(pins.Copy(Array.ConvertAll(inputs, bytes => new LockstowInput
            {
                present = Native.Flag(bytes != null),
                data = pins.Copy(bytes),
                size = (nuint)(bytes?.Length ?? 0),
            })), inputs.Length);
        }

        /// <summary>Sets how many frames can be rewound: 16 at first.</summary>
        public void KeepHistory(int frames) =>
            Native.Check(Native.lockstow_keep_history(Handle, Native.Unsigned(frames)));

        /// <summary>Undoes that frame and all after it.</summary>
        public void Rewind(uint frame) => Native.Check(Native.lockstow_rewind(Handle, frame));

        /// <summary>Between frames: a snapshot of the whole state.</summary>
        public byte[] Save() =>
            Native.Fetch<byte>(Handle, (game, bytes, room, size) => Native.lockstow_save(game, bytes, room, size));

        /// <summary>
        /// The same with no garbage. False if it does not fit; <paramref name="size"/> is what it takes.
        /// </summary>
        public bool TrySave(Span<byte> buffer, out int size)
        {
            nuint needed;
            Status status;
            fixed (byte* bytes = buffer) status = Native.lockstow_save(Handle, bytes, (nuint)buffer.Length, &needed);
            if (status != Status.TooSmall) Native.Check(status);
            size = (int)needed;
            return size <= buffer.Length;
        }

        /// <summary>
        /// Loads and checks a snapshot from a file or a peer. If that throws, nothing has changed. Values that this
        /// build has no place for are an error, unless you allow their loss.
        /// </summary>
        public void Load(ReadOnlySpan<byte> snapshot, bool allowLoss = false)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
            {
                Native.Check(allowLoss
                    ? Native.lockstow_load_allowing_loss(Handle, bytes, (nuint)snapshot.Length)
                    : Native.lockstow_load(Handle, bytes, (nuint)snapshot.Length));
            }
        }

        /// <summary>
        /// Goes back to what this program saved, as in your own rollback. It is quicker, and checks less.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
            {
                Native.Check(Native.lockstow_restore(Handle, bytes, (nuint)snapshot.Length));
            }
        }

        private protected void Begin(Setup setup)
        {
            using var type = new GameType(this, null);
            using var pins = new Pins();
            IntPtr handle;
            Own(Native.lockstow_game_new(type.Pointer, setup.ToNative(pins), &handle), &handle);
        }

        private protected sealed override Status Free(IntPtr handle) => Native.lockstow_game_free(handle);

        private ulong Advance(LockstowInput* inputs, int count)
        {
            ulong hash;
            Native.Check(Native.lockstow_advance(Handle, inputs, (nuint)count, &hash));
            return hash;
        }
    }

    /// <summary>
    /// The rules alone: an input is a list of commands, and the <c>lockstow</c> program plays its recordings.
    /// </summary>
    public sealed partial class RulesGame : Game
    {
        public RulesGame(Setup setup) => Begin(setup);

        /// <summary>For calls that make the game themselves, such as <see cref="Replay.Play{TGame}()"/>.</summary>
        public RulesGame()
        {
        }
    }
}
