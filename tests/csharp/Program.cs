using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Lockstow.Tests
{
    /// <summary>Marks a static method as a test.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute
    {
    }

    /// <summary>
    /// Runs every test, or those whose names contain the second argument, or with "--bench" or "--calls" a benchmark.
    /// "--brawl" gives the rest to that game's command line.
    /// </summary>
    internal static class Program
    {
        /// <summary>The folder with the C++ programs.</summary>
        public static string BuildFolder { get; private set; } = "";

        public static bool OnMono => Type.GetType("Mono.Runtime") != null;

        /// <summary>Starts one of the C++ programs.</summary>
        public static Process Start(string name, string arguments) =>
            Process.Start(new ProcessStartInfo(Path.Combine(BuildFolder, name), arguments)
            {
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                UseShellExecute = false,
            })!;

        /// <summary>Starts this program again on the same runtime, to read its errors.</summary>
        public static Process StartAgain(string arguments) =>
            Process.Start(new ProcessStartInfo(
                OnMono ? "mono" : "dotnet", $"\"{typeof(Program).Assembly.Location}\" \"{BuildFolder}\" {arguments}")
            {
                RedirectStandardError = true,
                UseShellExecute = false,
            })!;

        /// <summary>Waits for it to end, and expects it to succeed.</summary>
        public static string OutputOf(Process process)
        {
            string output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Expect.Equal(0, process.ExitCode, output);
            return output;
        }

        private static int Main(string[] arguments)
        {
            BuildFolder = arguments[0];
            if (arguments.Contains("--brawl")) return CommandLine.Run<Brawl>(arguments.Skip(2).ToArray());
            if (arguments.Contains("--bench")) return FrameBench.Run();
            if (arguments.Contains("--calls")) return CallBench.Run();
            List<MethodInfo> tests = typeof(Program).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(method => method.IsDefined(typeof(TestAttribute)))
                .Where(method => NameOf(method).Contains(arguments.ElementAtOrDefault(1) ?? ""))
                .ToList();
            int failed = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Count} tests, {failed} failed");
            return failed == 0 && tests.Count != 0 ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType!.Name}.{test.Name}";

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAIL {NameOf(test)}: {failure.InnerException}");
                return false;
            }
        }
    }
}
