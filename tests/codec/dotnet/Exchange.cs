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
Company company = new() { Chief = chief, Desks = { ["window"] = chief.Reports[1] } };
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
}

sealed class Company
{
    public Person? Chief { get; set; }
    public Dictionary<string, Person> Desks { get; set; } = [];
}
