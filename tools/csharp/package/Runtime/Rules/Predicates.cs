#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lockstow
{
    /// <summary>
    /// Your own say in the rules: override what you need, and set <see cref="World.Predicates"/>. Answer from your
    /// simulation state; the world cannot be used from here. An exception counts as a no, refuses any transaction, and
    /// is thrown from the call that led to the question.
    /// </summary>
    public abstract class Predicates
    {
        /// <summary>Whether a container that would otherwise take an item may.</summary>
        public virtual bool Accepts(ActorId actor, ContainerId container, ItemId item) => true;

        /// <summary>Whether an actor may draw or stow a stack.</summary>
        public virtual bool Allows(ActorId actor, HandAction action, StackId stack, ItemId item) => true;

        /// <summary>A stack that is to leave its container is asked about for taking, and then for the rest.</summary>
        public virtual bool Permits(Attempt attempt) => true;

        /// <summary>The test of range. <c>other</c> is none for a ground stack or a spawner.</summary>
        public virtual bool InRange(ActorId actor, Vec2 from, Vec2 target, ActorId other, bool withinPickupRange) =>
            withinPickupRange;

        /// <summary>How far a pickup looks, if that may be further than the actor's <c>pickup_range</c>.</summary>
        public virtual Fixed SearchRadius(ActorId actor) => 0;
    }

    /// <summary>What a command is about to do to a stack. It lasts until the predicate returns.</summary>
    public readonly unsafe ref struct Attempt
    {
        private readonly LockstowAttempt* _native;

        internal Attempt(LockstowAttempt* native) => _native = native;

        /// <summary>Whose command it is.</summary>
        public ActorId Actor => new(_native->actor);

        public ItemAction Action => (ItemAction)_native->action;

        /// <summary>Who has the stack.</summary>
        public ActorId Owner => new(_native->owner);

        public StackView Stack => new(_native->stack);

        /// <summary>One of the stack's traits, or null.</summary>
        public Fixed? Trait(TraitId trait)
        {
            for (nuint index = 0; index < _native->trait_count; ++index)
            {
                if (_native->traits[index].id == trait.Value) return Fixed.FromRaw(_native->traits[index].value);
            }
            return null;
        }
    }

    public sealed unsafe partial class World
    {
        private static readonly LockstowPredicates.Accepts AcceptsCallback = Accepts;
        private static readonly LockstowPredicates.Allows AllowsCallback = Allows;
        private static readonly LockstowPredicates.Permits PermitsCallback = Permits;
        private static readonly LockstowPredicates.InRange InRangeCallback = InRange;
        private static readonly LockstowPredicates.SearchRadius SearchRadiusCallback = SearchRadius;

        private Predicates? _predicates;
        private int _predicateFaults;

        /// <summary>What later commands ask; null for nothing. In a session, every peer must set the same.</summary>
        public Predicates? Predicates
        {
            get => _predicates;
            set
            {
                IntPtr game = Handle;
                var callbacks = new LockstowPredicates
                {
                    context = _game.Context,
                    accepts = Marshal.GetFunctionPointerForDelegate(AcceptsCallback),
                    allows = Marshal.GetFunctionPointerForDelegate(AllowsCallback),
                    permits = Marshal.GetFunctionPointerForDelegate(PermitsCallback),
                    in_range = Marshal.GetFunctionPointerForDelegate(InRangeCallback),
                    search_radius = Marshal.GetFunctionPointerForDelegate(SearchRadiusCallback),
                };
                Native.Check(Native.lockstow_set_predicates(game, value != null ? &callbacks : null));
                _predicates = value;
            }
        }

        private static TAnswer Ask<TQuestion, TAnswer>(
            void* context, TQuestion question, Func<Predicates, TQuestion, TAnswer> ask)
            where TAnswer : struct
        {
            using Callbacks.Scope scope = Callbacks.Enter();
            World world = ((Game)Contexts.Owner(context)).World;
            try
            {
                return ask(world._predicates!, question);
            }
            catch (Exception thrown)
            {
                ++world._predicateFaults;
                Callbacks.Keep(thrown);
                return default;
            }
        }

        [MonoPInvokeCallback(typeof(LockstowPredicates.Accepts))]
        private static byte Accepts(void* context, uint actor, ulong container, ulong item) => Native.Flag(Ask(
            context,
            (actor, container, item),
            static (game, it) => game.Accepts(new(it.actor), new(it.container), new(it.item))));

        [MonoPInvokeCallback(typeof(LockstowPredicates.Allows))]
        private static byte Allows(void* context, uint actor, byte isDraw, uint stack, ulong item) => Native.Flag(Ask(
            context,
            (actor, action: isDraw != 0 ? HandAction.Draw : HandAction.Stow, stack, item),
            static (game, it) => game.Allows(new(it.actor), it.action, new(it.stack), new(it.item))));

        [MonoPInvokeCallback(typeof(LockstowPredicates.Permits))]
        private static byte Permits(void* context, LockstowAttempt* attempt) =>
            Native.Flag(Ask(context, (IntPtr)attempt, static (game, it) => game.Permits(new((LockstowAttempt*)it))));

        [MonoPInvokeCallback(typeof(LockstowPredicates.InRange))]
        private static byte InRange(void* context, uint actor, Vec2* from, Vec2* to, uint other, byte near) => Native.Flag(Ask(
            context,
            (actor, from: *from, to: *to, other, near),
            static (game, it) => game.InRange(new(it.actor), it.from, it.to, new(it.other), it.near != 0)));

        [MonoPInvokeCallback(typeof(LockstowPredicates.SearchRadius))]
        private static long SearchRadius(void* context, uint actor) =>
            Ask(context, actor, static (game, it) => game.SearchRadius(new(it)).Raw);
    }
}
