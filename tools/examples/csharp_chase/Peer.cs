using System;
using Lockstow;

sealed class Peer : IDisposable
{
    readonly Chase _game = Game.Create<Chase>(new Setup { Players = 2, Seed = 7 });

    public Peer(Transport transport, string recording)
    {
        Session = new Session(_game, transport);
        Session.Record(recording);
    }

    public Session Session { get; }

    public void Update(TimeSpan now)
    {
        foreach (int player in Session.Players) Session.Hold(_game.TowardsFlag(player));
        Session.Update(now);
        foreach (Notice notice in Session.Notices) Console.WriteLine(notice);
        foreach (SessionEvent happened in Session.Events)
        {
            if (happened.Status != EventStatus.Confirmed || !happened.Is(out Scored scored)) continue;
            Console.WriteLine($"player {scored.Player} scores at frame {happened.Frame}");
        }
    }

    public void Dispose() => _game.Dispose();
}
