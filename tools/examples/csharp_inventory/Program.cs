#nullable enable
using System;
using Lockstow;

// Ann is given a sword, draws it, and trades it for Bob's herbs.
internal static class InventoryExample
{
    private const string Toml = @"
        [item.sword]
        equip = { role = 'weapon', places = ['right'], draw_frames = 10 }

        [item.herb]
        max_stack = 10

        [item.potion]

        [container.pack]
        capacity = 4

        [actor.adventurer]
        containers = ['pack']
    ";

    internal static void Main()
    {
        using Content content = Content.Parse(Toml);
        using var game = new RulesGame(new Setup { Players = 2, Content = content });
        World world = game.World;

        ItemId sword = "sword", herb = "herb";
        ActorId ann = world.Apply(new Spawn("adventurer", "ann", player: 0)).Actor;
        ActorId bob = world.Apply(new Spawn("adventurer", "bob", player: 1)).Actor;
        world.Apply(new Give(ann, sword));
        world.Apply(new Give(bob, herb, count: 8));
        EndFrame(game);

        Outcome theft = world.Apply(new DrawStack(ann, sword), player: 1);
        if (!theft.Succeeded) Console.WriteLine(theft);  // That is not yours to command.

        Preview preview = world.Preview(new DrawStack(ann, sword), player: 0);
        Console.WriteLine($"drawing takes {preview.Step(0).Frames} frames");

        world.Apply(new DrawStack(ann, sword), player: 0);
        while (world.InPlace(ann, "right") == null) EndFrame(game);

        world.Apply(new Offer(ann, sword, bob), player: 0);
        world.Apply(new Offer(bob, herb, ann, count: 5), player: 1);
        int revision = world.Trade(ann, bob)!.Value.Revision;
        world.Apply(new Accept(ann, bob, revision), player: 0);
        world.Apply(new Accept(bob, ann, revision), player: 1);
        EndFrame(game);

        Outcome brewed = world.Transact("brew", deal =>
        {
            deal.Apply(new Give(ann, "potion"));
            deal.Apply(new Pay(ann, herb, count: 6));
        }, player: 0, actor: ann);
        Console.WriteLine(brewed);  // You cannot afford that.

        Span<StackView> room = stackalloc StackView[32];
        foreach (ActorId actor in world.Actors())
        {
            foreach (StackView stack in world.Stacks(actor, room))
            {
                Console.WriteLine($"{world.Name(actor)} has {stack.Count} {world.Name(stack.Item)}");
            }
        }
    }

    private static void EndFrame(RulesGame game)
    {
        game.Advance();
        World world = game.World;
        foreach (RulesEvent happened in world.Events())
        {
            string? words = happened.Kind switch
            {
                EventKind.StackAdded => $"got {happened.Count} {world.Name(happened.Item)}",
                EventKind.Drawn => $"drew the {world.Name(happened.Item)}",
                EventKind.Traded => $"traded with {world.Name(happened.Other)}",
                _ => null,
            };
            if (words != null) Console.WriteLine($"{world.Name(happened.Actor)} {words}");
        }
    }
}
