// Prints what the library makes of a file, for comparison with the command line.
//
//     read_file (from_json | load) (Value | Rover | Rovers) FILE
//     read_file schema
#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

#include <waybill/json.hpp>

namespace {

enum class Gear { Drive, Park };

struct Rover {
  std::string Name;
  int Dock = 0;
  Gear gear = Gear::Drive;
  std::chrono::sys_seconds Serviced;
  std::vector<double> Angles;
};

template <class T>
waybill::Result<std::string> read_as(std::string_view call, const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  const waybill::Result<T> read = call == "load" ? waybill::load<T>(file) : waybill::from_json<T>(text.str());
  return read ? waybill::to_json(*read) : read.error().in(file);
}

waybill::Result<std::string> answer(const std::vector<std::string>& words) {
  if (words.size() < 4) return waybill::to_json(waybill::schema_of<Rover>());
  if (words[2] == "Rover") return read_as<Rover>(words[1], words[3]);
  if (words[2] == "Rovers") return read_as<std::vector<Rover>>(words[1], words[3]);
  return read_as<waybill::Value>(words[1], words[3]);
}

}  // namespace

int main(int count, char** arguments) {
  const waybill::Result<std::string> text = answer({arguments, arguments + count});
  if (text) {
    std::cout << *text << '\n';
  } else {
    std::cerr << "error: " << text.error().message() << '\n';
  }
  return text ? 0 : 1;
}
