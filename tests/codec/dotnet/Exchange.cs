// Reads Waybill's sample with System.Text.Json and checks its graph, then prints the same graph as .NET writes it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Text.Json;
using System.Text.Json.Serialization;

JsonSerializerOptions options = new() { ReferenceHandler = ReferenceHandler.Preserve, WriteIndented = true };

List<string> skills = ["weld", "solder"];
Person chief = new() { Name = "Ada", Scores = { ["go"] = 3 } };
chief.Reports.Add(new Person { Name = "Zoë <dev>", Manager = chief, Skills = skills });
chief.Reports.Add(new Person { Name = "Kim", Manager = chief, Skills = skills });
Asset dock = new() { Label = "dock" };
Laptop laptop = new() { Label = "loaner", Memory = 32, Dock = dock };
chief.Tool = laptop;
chief.Reports[1].Tool = new Drone { Label = "scout", Range = 2.5, Controller = laptop };
Company company = new() { Chief = chief, Desks = { ["window"] = chief.Reports[1] }, Assets = [dock, laptop, null] };
string written = JsonSerializer.Serialize(company, options);

// The ids in .NET's text show which objects are one, so equal texts mean equal graphs.
Company? read = JsonSerializer.Deserialize<Company>(File.ReadAllText(args[0]), options);
if (JsonSerializer.Serialize(read, options) != written)
{
    Console.Error.WriteLine($"{args[0]} holds another graph");
    return 1;
}
Console.WriteLine(written);
return 0;

sealed class Person
{
    public string Name { get; set; } = "";
    public Person? Manager { get; set; }
    public List<Person> Reports { get; set; } = [];
    public List<string>? Skills { get; set; }
    public Dictionary<string, int> Scores { get; set; } = [];
    public Asset? Tool { get; set; }
}

sealed class Company
{
    public Person? Chief { get; set; }
    public Dictionary<string, Person> Desks { get; set; } = [];
    public List<Asset?> Assets { get; set; } = [];
}

[JsonDerivedType(typeof(Asset), "Asset")]
[JsonDerivedType(typeof(Laptop), "Laptop")]
[JsonDerivedType(typeof(Drone), "Drone")]
class Asset
{
    public string Label { get; set; } = "";
}

sealed class Laptop : Asset
{
    public int Memory { get; set; }
    public Asset? Dock { get; set; }
}

sealed class Drone : Asset
{
    public double Range { get; set; }
    public Asset? Controller { get; set; }
}
