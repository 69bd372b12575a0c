using System;
using System.IO;

namespace Lockstow.Tests
{
    internal enum Stance : short { Standing, Crouching }

    internal struct Fighter
    {
        public int Health;
        public Stance Stance { get; set; }
        public bool IsBlocking;
        private byte _comboHits;

        public void Hit() => ++_comboHits;
    }

    internal unsafe struct Arena
    {
        public Array2<Fighter> Fighters;
        public Vec3 HUDAnchor;
        public fixed int Rounds[2];
        public Array4<Array2<byte>> Grid;
    }

    internal struct Pad
    {
        public byte Punch;
        public bool Block;
    }

    internal struct Bruise
    {
        public Fixed Size;
    }

    [GameEvent(3)]
    internal struct Punched
    {
        public byte Player;
        public int Health;
    }

    /// <summary>A game that uses every part of the class, and runs a test's own code in each callback.</summary>
    internal sealed class Brawl : Game<Arena>
    {
        public Action<string, Brawl>? Hook { get; set; }
        public Table<Bruise> Bruises { get; private set; } = null!;
        public override GameInfo Info => new("brawl");

        public static Setup ForTwo => new() { Players = 2 };

        public static Brawl Make(Action<string, Brawl>? hook = null) => Create(ForTwo, () => new Brawl { Hook = hook });

        protected override void Start(Setup setup)
        {
            if (setup.Players != 2) throw new ArgumentException("brawl is for 2 players");
            Bruises = AddTable<Bruise>("bruises");
            State.Fighters[0].Health = State.Fighters[1].Health = 1_000_000;
            Hook?.Invoke("Start", this);
        }

        protected override void Step(Inputs inputs)
        {
            Label("punching");
            foreach (var (player, pad) in inputs.As<Pad>())
            {
                State.Fighters[player].IsBlocking = pad.Block;
                if (pad.Punch == 0) continue;
                Bruises[pad.Punch] = new Bruise { Size = player + 1 };
                Emit(new Punched { Player = (byte)player, Health = State.Fighters[1 - player].Health -= pad.Punch });
            }
            Label("poison");
            Hook?.Invoke("Step", this);
        }

        protected override bool Validate()
        {
            Hook?.Invoke("Validate", this);
            return State.Fighters[0].Health <= 1_000_000;
        }

        protected override bool Predict(int player, SeatInput last, InputWriter guess)
        {
            Hook?.Invoke("Predict", this);
            guess.Write(new Pad { Block = last.As<Pad>().Block });
            return true;
        }

        protected override void RandomInput(int player, ref FixedRandom random, InputWriter input)
        {
            Hook?.Invoke("RandomInput", this);
            input.Write(new Pad { Punch = (byte)random.Below(3) });
        }
    }

    /// <summary>Two peers of a brawl on a simulated network.</summary>
    internal sealed class Bout : IDisposable
    {
        public static readonly TimeSpan Tick = TimeSpan.FromTicks(166_670);

        public Bout(Action<string, Brawl>? guestHook = null, SessionSettings? settings = null)
        {
            settings ??= new SessionSettings();
            (settings.ReportFolder, settings.DelayFrames) = (null, 0);
            Host = new Session(Brawl.Make(), Network.AddPeer(), settings);
            Guest = new Session(Brawl.Make(guestHook), Network.AddPeer(), settings);
        }

        public SimNetwork Network { get; } = new(1, new LinkQuality { Latency = TimeSpan.FromMilliseconds(40) });
        public Session Host { get; }
        public Session Guest { get; }

        public void Run(int frames, Action? afterEach = null)
        {
            for (int frame = 0; frame < frames; ++frame)
            {
                Network.Advance(Tick);
                Host.Update(Network.Now);
                Guest.Update(Network.Now);
                afterEach?.Invoke();
            }
        }

        public void Dispose()
        {
            Network.Dispose();
            Host.Game.Dispose();
            Guest.Game.Dispose();
        }
    }

    /// <summary>A folder for one test's files.</summary>
    internal sealed class Scratch : IDisposable
    {
        private readonly string _folder =
            Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;

        public string this[string name] => Path.Combine(_folder, name);

        public void Dispose() => Directory.Delete(_folder, true);
    }
}
