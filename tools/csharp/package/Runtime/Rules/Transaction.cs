#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>The transaction that is running, as its body sees it. It lasts until the body returns.</summary>
    public readonly struct Transaction
    {
        private readonly World _world;
        private readonly int? _player;

        internal Transaction(World world, int? player) => (_world, _player) = (world, player);

        /// <summary>Whether anything in it has been refused so far.</summary>
        public bool IsRefused => !Running.RunInside(Refusal.None).Succeeded;

        private World Running =>
            _world is { IsTransacting: true } ? _world : throw new InvalidOperationException("The transaction is over.");

        /// <summary>
        /// Runs a command as part of the transaction. If that is for a player, a player's command runs as theirs, and a
        /// command such as <see cref="Give"/> as the game's. A refusal refuses the whole, and later commands do nothing.
        /// </summary>
        public Outcome Apply<T>(T command) where T : ICommand =>
            Running.Apply(command, command.NeedsAuthority ? null : _player);

        /// <summary>Refuses the transaction for a reason of your own. An earlier refusal stands.</summary>
        public void Refuse(Refusal reason = Refusal.Vetoed) => Running.RunInside(reason);
    }

    public sealed unsafe partial class World
    {
        private static readonly LockstowTransaction.Body BodyCallback = RunBody;
        private static readonly IntPtr BodyPointer = Marshal.GetFunctionPointerForDelegate(BodyCallback);

        /// <summary>What the next call of <see cref="RunBody"/> on this thread is to do.</summary>
        [ThreadStatic]
        private static (World World, Action<Transaction>? Body, int? Player, Refusal Verdict, int Faults) _nextBody;

        private int _openTransactions;

        internal bool IsTransacting => _openTransactions != 0;

        /// <summary>
        /// Runs several commands that happen whole or not at all, wherever one could be applied. An exception in the
        /// body takes them all back, and is then thrown from here. Your own state struct is not taken back.
        /// </summary>
        /// <param name="label">Names it in a trace.</param>
        /// <param name="body">Applies commands, and may make queries.</param>
        /// <param name="player">The player who asked for it, if one did.</param>
        /// <param name="actor">Unless none, it must exist and be that player's.</param>
        public Outcome Transact(string label, Action<Transaction> body, int? player = null, ActorId actor = default) =>
            Run(label, body ?? throw new ArgumentNullException(nameof(body)), Refusal.None, player, actor, keep: true);

        /// <summary>Runs the body and takes all of it back, also while a session has the game.</summary>
        public Outcome PreviewTransaction(
            string label, Action<Transaction> body, int? player = null, ActorId actor = default) =>
            Run(label, body ?? throw new ArgumentNullException(nameof(body)), Refusal.None, player, actor, keep: false);

        /// <summary>An empty transaction joins the running one, adds its verdict, and tells how the whole stands.</summary>
        internal Outcome RunInside(Refusal verdict) =>
            Run("", null, (Refusal)Refusals.Checked(verdict), null, default, keep: true);

        [MonoPInvokeCallback(typeof(LockstowTransaction.Body))]
        private static uint RunBody(void* context, IntPtr game)
        {
            (World world, Action<Transaction>? body, int? player, Refusal verdict, int faults) = _nextBody;
            using Callbacks.Scope scope = Callbacks.Enter();
            ++world._openTransactions;
            try
            {
                body?.Invoke(new Transaction(world, player));
                return (uint)(faults == world._predicateFaults ? verdict : Refusal.Vetoed);
            }
            catch (Exception thrown)
            {
                Callbacks.Keep(thrown);
                return (uint)Refusal.Vetoed;
            }
            finally
            {
                --world._openTransactions;
            }
        }

        private Outcome Run(string label, Action<Transaction>? body, Refusal verdict, int? player, ActorId actor, bool keep)
        {
            LockstowOutcome outcome;
            var outer = _nextBody;
            _nextBody = (this, body, player, verdict, _predicateFaults);
            try
            {
                fixed (byte* text = Native.Utf8(label, stackalloc byte[Names.Room]))
                {
                    var transaction = new LockstowTransaction { label = text, actor = actor.Value, body = BodyPointer };
                    Native.Check(keep
                        ? Native.lockstow_transact(Handle, Issuer(player), &transaction, &outcome)
                        : Native.lockstow_preview_transaction(Handle, Issuer(player), &transaction, &outcome));
                }
            }
            finally
            {
                _nextBody = outer;
            }
            return new(outcome);
        }
    }
}
