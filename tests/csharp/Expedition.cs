using System;
using System.IO;

namespace Lockstow.Tests
{
    /// <summary>The rules alone for two players, with four actors, in an unfinished frame 0.</summary>
    internal sealed class Expedition : IDisposable
    {
        public static readonly ActorId Hero = new(1), Friend = new(2), Chest = new(3), Smith = new(4);

        private const string More = @"
            [item.lantern]
            data = { oil = 2.5, school = 'Fire' }
            display = { name = 'Laterne für zwei', order = 3 }
            [item.lantern.equip]
            role = 'held'
            places = ['left']
            abilities = ['shine']
            attach = [{ asset = 'lamp', socket = 'hand_l', offset = [1, 2, 3] }]
            [spawner.patch]
            item = 'herb'
            cooldown_frames = 600
            [style.calm]
            [config.plain]
        ";

        public Expedition()
        {
            using Content content = ReadContent();
            Game = new RulesGame(new Setup { Players = 2, Content = content });
            Must(new Spawn("adventurer", "hero", entity: 99));
            Must(new Spawn("adventurer", "friend", player: 1));
            Must(new Spawn("coffer", "chest", player: null));
            Must(new Spawn("merchant", "smith", player: null));
        }

        public RulesGame Game { get; }

        public World World => Game.World;

        public static string ReadSource(string path) => File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "../../../../..", path));

        public static Content ReadContent() => Content.Parse(ReadSource("tests/scenarios/expedition/content.toml") + More);

        public Outcome Must<T>(T command) where T : ICommand
        {
            Outcome outcome = World.Apply(command);
            Expect.Equal(Refusal.None, outcome.Refusal, World.Print(command));
            return outcome;
        }

        public void Dispose() => Game.Dispose();
    }
}
