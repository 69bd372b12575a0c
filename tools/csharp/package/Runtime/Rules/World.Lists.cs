#nullable enable
using System;

namespace Lockstow
{
    // Each list comes as a new array, or without garbage in the start of the caller's `room`. If that is too small, the
    // span that comes back is a new one, so nothing is ever left out.
    public sealed unsafe partial class World
    {
        private static readonly Query<LockstowEvent, RulesEvent> EventsQuery = new(
            (game, of, list, room, size) => Native.lockstow_events(game, list, room, size),
            (_, one) => new(one));

        private static readonly Query<uint, ActorId> ActorsQuery = new(
            (game, of, list, room, size) => Native.lockstow_actors(game, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowContainer, ContainerView> ContainersQuery = new(
            (game, of, list, room, size) => Native.lockstow_containers(game, of.Actor, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowStack, StackView> StacksQuery = new(
            (game, of, list, room, size) => Native.lockstow_stacks(game, of.Actor, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowSlot, SlotView> BeltQuery = new(
            (game, of, list, room, size) => Native.lockstow_belt(game, of.Actor, list, room, size),
            (world, one) => new(one, world.Kept(one.filter)));

        private static readonly Query<LockstowAbility, AbilityView> AbilitiesQuery = new(
            (game, of, list, room, size) => Native.lockstow_abilities(game, of.Actor, list, room, size),
            (world, one) => new(one, world.Kept(one.name)));

        private static readonly Query<LockstowShown, ShownView> ShownQuery = new(
            (game, of, list, room, size) => Native.lockstow_shown(game, of.Actor, list, room, size),
            (world, one) => new(one, world.Kept(one.asset), world.Kept(one.socket)));

        private static readonly Query<LockstowGroundStack, GroundView> GroundQuery = new(
            (game, of, list, room, size) => Native.lockstow_ground(game, null, 0, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowGroundStack, GroundView> GroundNearQuery = new(
            (game, of, list, room, size) => Native.lockstow_ground(game, &of.Centre, of.Radius.Raw, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowSpawner, SpawnerView> SpawnersQuery = new(
            (game, of, list, room, size) => Native.lockstow_spawners(game, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowContainer, ContainerView> HeldContainersQuery = new(
            (game, of, list, room, size) => Native.lockstow_held_containers(game, of.Actor, of.Other, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowStack, StackView> ContentsQuery = new(
            (game, of, list, room, size) => Native.lockstow_contents(game, of.Actor, of.Other, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowStack, StackView> GroundContentsQuery = new(
            (game, of, list, room, size) => Native.lockstow_ground_contents(game, of.Other, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowOpening, OpeningView> OpeningsQuery = new(
            (game, of, list, room, size) => Native.lockstow_openings(game, of.Actor, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowPrice, PriceView> PricesQuery = new(
            (game, of, list, room, size) => Native.lockstow_prices(game, of.Actor, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowTrade, TradeView> TradesQuery = new(
            (game, of, list, room, size) => Native.lockstow_trades(game, of.Actor, list, room, size),
            (_, one) => new(one));

        private static readonly Query<LockstowOffer, OfferView> OffersQuery = new(
            (game, of, list, room, size) => Native.lockstow_offers(game, of.Actor, of.Other, list, room, size),
            (_, one) => new(one));

        /// <summary>The events of the frame being run, or between frames of the last one.</summary>
        public RulesEvent[] Events() => EventsQuery.ToArray(this);
        public Span<RulesEvent> Events(Span<RulesEvent> room) => EventsQuery.Fill(this, room);

        /// <summary>Every actor.</summary>
        public ActorId[] Actors() => ActorsQuery.ToArray(this);
        public Span<ActorId> Actors(Span<ActorId> room) => ActorsQuery.Fill(this, room);

        /// <summary>In the order that the actor's kind lists them.</summary>
        public ContainerView[] Containers(ActorId actor) => ContainersQuery.ToArray(this, new(actor.Value));
        public Span<ContainerView> Containers(ActorId actor, Span<ContainerView> room) =>
            ContainersQuery.Fill(this, room, new(actor.Value));

        /// <summary>All of an actor's stacks, by container and then by position, and then what those hold.</summary>
        public StackView[] Stacks(ActorId actor) => StacksQuery.ToArray(this, new(actor.Value));
        public Span<StackView> Stacks(ActorId actor, Span<StackView> room) =>
            StacksQuery.Fill(this, room, new(actor.Value));

        /// <summary>One entry for each slot, empty or not.</summary>
        public SlotView[] Belt(ActorId actor) => BeltQuery.ToArray(this, new(actor.Value));
        public Span<SlotView> Belt(ActorId actor, Span<SlotView> room) => BeltQuery.Fill(this, room, new(actor.Value));

        /// <summary>What the actor's equipped and drawn stacks let it do.</summary>
        public AbilityView[] Abilities(ActorId actor) => AbilitiesQuery.ToArray(this, new(actor.Value));
        public Span<AbilityView> Abilities(ActorId actor, Span<AbilityView> room) =>
            AbilitiesQuery.Fill(this, room, new(actor.Value));

        /// <summary>The models to attach to the actor when drawing it.</summary>
        public ShownView[] Shown(ActorId actor) => ShownQuery.ToArray(this, new(actor.Value));
        public Span<ShownView> Shown(ActorId actor, Span<ShownView> room) =>
            ShownQuery.Fill(this, room, new(actor.Value));

        /// <summary>All that lies on the ground.</summary>
        public GroundView[] Ground() => GroundQuery.ToArray(this);
        public Span<GroundView> Ground(Span<GroundView> room) => GroundQuery.Fill(this, room);

        /// <summary>What lies on the ground within a radius.</summary>
        public GroundView[] GroundNear(Vec2 centre, Fixed radius) =>
            GroundNearQuery.ToArray(this, new() { Centre = centre, Radius = radius });
        public Span<GroundView> GroundNear(Vec2 centre, Fixed radius, Span<GroundView> room) =>
            GroundNearQuery.Fill(this, room, new() { Centre = centre, Radius = radius });

        /// <summary>Every spawner.</summary>
        public SpawnerView[] Spawners() => SpawnersQuery.ToArray(this);
        public Span<SpawnerView> Spawners(Span<SpawnerView> room) => SpawnersQuery.Fill(this, room);

        /// <summary>The containers that one of an actor's stacks holds.</summary>
        public ContainerView[] HeldContainers(ActorId actor, StackId holder) =>
            HeldContainersQuery.ToArray(this, new(actor.Value, holder.Value));
        public Span<ContainerView> HeldContainers(ActorId actor, StackId holder, Span<ContainerView> room) =>
            HeldContainersQuery.Fill(this, room, new(actor.Value, holder.Value));

        /// <summary>What lies in a holder's containers. Ask again for what that holds.</summary>
        public StackView[] Contents(ActorId actor, StackId holder) =>
            ContentsQuery.ToArray(this, new(actor.Value, holder.Value));
        public Span<StackView> Contents(ActorId actor, StackId holder, Span<StackView> room) =>
            ContentsQuery.Fill(this, room, new(actor.Value, holder.Value));

        /// <summary>All that is inside a stack on the ground, at any depth.</summary>
        public StackView[] GroundContents(StackId holder) => GroundContentsQuery.ToArray(this, new(0, holder.Value));
        public Span<StackView> GroundContents(StackId holder, Span<StackView> room) =>
            GroundContentsQuery.Fill(this, room, new(0, holder.Value));

        /// <summary>What <see cref="Open"/> has opened for the actor.</summary>
        public OpeningView[] Openings(ActorId actor) => OpeningsQuery.ToArray(this, new(actor.Value));
        public Span<OpeningView> Openings(ActorId actor, Span<OpeningView> room) =>
            OpeningsQuery.Fill(this, room, new(actor.Value));

        /// <summary>What the keeper's shop sells, and then what it buys.</summary>
        public PriceView[] Prices(ActorId keeper) => PricesQuery.ToArray(this, new(keeper.Value));
        public Span<PriceView> Prices(ActorId keeper, Span<PriceView> room) =>
            PricesQuery.Fill(this, room, new(keeper.Value));

        /// <summary>Each trade that the actor has.</summary>
        public TradeView[] Trades(ActorId actor) => TradesQuery.ToArray(this, new(actor.Value));
        public Span<TradeView> Trades(ActorId actor, Span<TradeView> room) =>
            TradesQuery.Fill(this, room, new(actor.Value));

        /// <summary>The actor's side of a trade, in the order offered. Swap the two for the other side.</summary>
        public OfferView[] Offers(ActorId actor, ActorId other) =>
            OffersQuery.ToArray(this, new(actor.Value, other.Value));
        public Span<OfferView> Offers(ActorId actor, ActorId other, Span<OfferView> room) =>
            OffersQuery.Fill(this, room, new(actor.Value, other.Value));
    }
}
