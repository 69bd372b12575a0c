#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Lockstow
{
    /// <summary>
    /// A game of your own. Derive from this only if all of its state is in tables and the rules; most games derive from
    /// <see cref="Game{TState}"/>. What a method of yours throws comes out of the call that led to it.
    /// </summary>
    public abstract unsafe partial class CustomGame : Game
    {
        private delegate bool Predictor(int player, SeatInput last, InputWriter guess);
        private delegate void Bot(int player, ref FixedRandom random, InputWriter input);

        // A loop gives one label again and again: the one in force, and the one whose bytes are at hand.
        private string? _label, _encoded;
        private byte[] _labelBytes = new byte[256];
        private byte* _labelsMatter;
        private bool _skipsLabels;

        public abstract GameInfo Info { get; }

        internal bool HasPredict => new Predictor(Predict).Method.DeclaringType != typeof(CustomGame);

        internal bool HasRandomInput => new Bot(RandomInput).Method.DeclaringType != typeof(CustomGame);

        /// <summary>Null unless a tool made this, maybe on another thread.</summary>
        internal GameType? Tool { get; set; }

        internal void RunStart(IntPtr handle, Setup setup)
        {
            Borrow(handle);
            fixed (byte** flag = &_labelsMatter) Native.Check(Native.lockstow_labels_matter(handle, flag));
            GameInfo info = Info;
            AllowsFloats = info.OneBuild != null;
            StartWithState(info, setup);
        }

        internal virtual void RunStep(Inputs inputs)
        {
            _skipsLabels = *_labelsMatter == 0;
            try
            {
                Step(inputs);
            }
            finally
            {
                (_label, _skipsLabels) = (null, false);
            }
        }

        internal bool RunValidate() => Validate();

        internal bool RunPredict(int player, SeatInput last, IntPtr writer) =>
            Predict(player, last, new(writer, AllowsFloats));

        internal void RunRandomInput(int player, FixedRandom random, IntPtr writer) =>
            RandomInput(player, ref random, new(writer, AllowsFloats));

        /// <summary>Makes the starting state. Throw an <see cref="ArgumentException"/> to refuse the setup.</summary>
        protected virtual void Start(Setup setup)
        {
        }

        /// <summary>
        /// Runs one frame. It may run again after a rollback, so it reads and writes only the state. If it throws, all
        /// that it wrote is undone.
        /// </summary>
        protected abstract void Step(Inputs inputs);

        /// <summary>Whether a state from a file or a peer is one that <see cref="Step"/> could have reached.</summary>
        protected virtual bool Validate() => true;

        /// <summary>Guesses a player's input from their last known one. False leaves the guess to Lockstow.</summary>
        protected virtual bool Predict(int player, SeatInput last, InputWriter guess) => false;

        /// <summary>Writes a plausible input, for the tools' bots.</summary>
        protected virtual void RandomInput(int player, ref FixedRandom random, InputWriter input)
        {
        }

        /// <summary>
        /// From <see cref="Step"/>: logs an event, whose struct has a <see cref="GameEventAttribute"/>.
        /// </summary>
        protected void Emit<TEvent>(TEvent happened) where TEvent : unmanaged
        {
            Layout<TEvent>.Prepare(&happened, AllowsFloats);
            Native.Check(Native.lockstow_emit(Handle, EventType<TEvent>.Value, &happened, (nuint)sizeof(TEvent)));
        }

        /// <summary>
        /// From <see cref="Step"/>: names the system whose writes follow, until the next label or the end of the step.
        /// A desync gives it as the cause. Null ends the label.
        /// </summary>
        protected void Label(string? system)
        {
            if (!_skipsLabels) SetLabel(system);
        }

        /// <summary>From <see cref="Step"/>: makes this frame the match's last. A rollback takes that back.</summary>
        protected void EndMatch(MatchResult result) =>
            Native.Check(Native.lockstow_end_match(Handle, result.Winners, result.Detail));

        /// <summary>From <see cref="Start"/>: adds a table to the state. A row has up to 256 bytes.</summary>
        protected Table<TRow> AddTable<TRow>(string name) where TRow : unmanaged => new(this, name);

        /// <summary>
        /// From <see cref="Start"/>: lets snapshots load that have a field under an earlier name. The path is what it
        /// is called now, such as "state.fighters.health", and the earlier name stands for its last part.
        /// </summary>
        protected void AddEarlierName(string path, string earlier)
        {
            using var pins = new Pins();
            Native.Check(Native.lockstow_add_earlier_name(Handle, pins.Text(path), pins.Text(earlier)));
        }

        private protected virtual void StartWithState(GameInfo info, Setup setup) => Start(setup);

        private void SetLabel(string? system)
        {
            if (system != null && ReferenceEquals(system, _label)) return;
            if (!ReferenceEquals(system, _encoded))
            {
                Span<byte> bytes = Native.Utf8(system, _labelBytes);
                if (bytes.Length > _labelBytes.Length) _labelBytes = new byte[4 * bytes.Length];
                bytes.CopyTo(_labelBytes);
                _encoded = system;
            }
            fixed (byte* text = _labelBytes) Native.Check(Native.lockstow_label(Handle, system != null ? text : null));
            _label = system;
        }
    }

    /// <summary>
    /// A game whose state is one struct, which is hashed, saved and rewound. It may hold integers, bools, enums,
    /// <see cref="Fixed"/>, other such structs, and arrays such as <see cref="Array4{T}"/>.
    /// </summary>
    public abstract unsafe class Game<TState> : CustomGame where TState : struct
    {
        // The native library reads and writes this in place. It is a pinned array, so that a reference to the state
        // that outlives the game still points at memory of ours.
        private GCHandle _pin;
        private byte* _bytes;

        /// <summary>Read it at any time. Write to it only in <c>Start</c> and <c>Step</c>.</summary>
        public ref TState State
        {
            [MethodImpl(AggressiveInlining)]
            get
            {
                if (_bytes == null) throw Unusable();
                var state = new Span<TState>(_bytes, 1);
                return ref state[0];
            }
        }

        internal sealed override void RunStep(Inputs inputs)
        {
            base.RunStep(inputs);
            if (AllowsFloats) Layout<TState>.Value.Clean(_bytes);
        }

        private protected sealed override void StartWithState(GameInfo info, Setup setup)
        {
            Layout layout = Layout<TState>.Value;
            if (!AllowsFloats) layout.RequirePortable();
            _pin = GCHandle.Alloc(new long[(layout.Size + 7) / 8], GCHandleType.Pinned);
            _bytes = (byte*)_pin.AddrOfPinnedObject();
            Start(setup);
            layout.Clean(_bytes);
            using var pins = new Pins();
            byte* name = pins.Text(info.StateName);
            LockstowField whole = layout.ToNative(pins);
            Native.Check(AllowsFloats
                ? Native.lockstow_attach_struct_for_one_build(
                    Handle, name, _bytes, (nuint)layout.Size, whole.fields, whole.field_count, pins.Text(info.OneBuild))
                : Native.lockstow_attach_struct(
                    Handle, name, _bytes, (nuint)layout.Size, whole.fields, whole.field_count));
        }

        private protected sealed override void Release()
        {
            _bytes = null;
            if (_pin.IsAllocated) _pin.Free();
        }
    }
}
