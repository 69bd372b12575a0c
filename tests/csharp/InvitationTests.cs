using System;
using System.Diagnostics;
using System.Text.RegularExpressions;

namespace Lockstow.Tests
{
    internal static class InvitationTests
    {
        [Test]
        public static void AnInvitationLeadsToAMatch()
        {
            string secret = UdpTransport.RandomKey();
            using Process server = Program.Start("lockstow", $"serve --port 0 --secret {secret}");
            try
            {
                string address = Regex.Match(server.StandardOutput.ReadLine(), @"127\.0\.0\.1:\d+").Value;
                Expect.Contains("secret", Expect.Throws<LockstowException>(
                    () => UdpTransport.HostInvitation(UdpTransport.NewInvitation(address), UdpTransport.RandomKey())).Message);
                Expect.Equal(
                    Status.BadData, Expect.Throws<LockstowException>(() => UdpTransport.JoinInvitation("mistyped")).Status);

                string token = UdpTransport.RandomToken();
                ulong first = Play(UdpTransport.NewInvitation(address), secret, token, (1, 0));
                ulong second = Play(UdpTransport.NewInvitation(address, privateAddresses: true), secret, token, (0, 1));
                Expect.Equal(first, second, "the guest's identity:");
            }
            finally
            {
                server.Kill();
            }
        }

        /// <summary>Plays until the guest's links are the expected ones, and gives its number.</summary>
        private static ulong Play(string invitation, string secret, string token, (int Direct, int Relayed) routes)
        {
            using Brawl one = Brawl.Make(), other = Brawl.Make();
            using UdpTransport hosting = UdpTransport.HostInvitation(invitation, secret, "127.0.0.1");
            using UdpTransport joining = UdpTransport.JoinInvitation(invitation, "127.0.0.1", token);
            using Session host = new(one, hosting), guest = new(other, joining);
            for (var clock = Stopwatch.StartNew(); clock.Elapsed < TimeSpan.FromMinutes(1);)
            {
                host.Update();
                guest.Update();
                if (guest.ConfirmedFrame > 30 && joining.Routes == routes) break;
                joining.Wait(TimeSpan.FromMilliseconds(2));
            }
            Expect.Equal((SessionState.Playing, host.Self, routes), (guest.State, guest.Host, joining.Routes), guest.Reason);
            return guest.Self;
        }
    }
}
