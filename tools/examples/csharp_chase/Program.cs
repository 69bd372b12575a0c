using System;
using Lockstow;

if (args.Length != 0) return CommandLine.Run<Chase>(args);

using var network = new SimNetwork(1, new LinkQuality { Latency = TimeSpan.FromMilliseconds(50), LossPercent = 10 });
using var host = new Peer(network.AddPeer(), "host.lsr");
using var guest = new Peer(network.AddPeer(), "guest.lsr");
while (host.Session.IsActive || guest.Session.IsActive)
{
    network.Advance(TimeSpan.FromSeconds(1.0 / 60));
    host.Update(network.Now);
    guest.Update(network.Now);
}
Console.WriteLine($"{host.Session.State}: {host.Session.Result}");
return host.Session.Result != null ? 0 : 1;
