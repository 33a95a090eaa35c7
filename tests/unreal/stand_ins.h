// Just enough of Unreal's names for a compiler to check a generated header. None of it is the engine's code.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>

#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UMETA(...)
#define UPROPERTY(...)
#define GENERATED_BODY()
#define ARENA_API
#define TEXT(text) u##text
#define INVTEXT(text) FText::FromString(TEXT(text))
#define NSLOCTEXT(space, key, text) FText::FromString(TEXT(text))
#define MIN_int64 INT64_MIN

using uint8 = std::uint8_t;
using int32 = std::int32_t;
using int64 = std::int64_t;

class UObject {};

template <int Which>
struct Chars {
  Chars();
  Chars(const char16_t* text);
};
using FString = Chars<0>;
using FName = Chars<1>;
using FKey = Chars<2>;
using FSoftObjectPath = Chars<3>;

struct FText { static FText FromString(FString text); };
struct FGameplayTag { static FGameplayTag RequestGameplayTag(FName name, bool must_exist); };

template <class T>
struct TArray {
  static_assert(sizeof(T) != 0);
  TArray();
  TArray(std::initializer_list<T> elements);
  void SetNum(int32 length);
  T& operator[](int32 index);
};

template <class Key, class T>
struct TMap {
  TMap();
  TMap(std::initializer_list<std::pair<Key, T>> pairs);
};

template <class T>
struct TObjectPtr { TObjectPtr(T* object = nullptr); };

#define STAND_IN(Name, Constant, ...) struct Name { Name(); Name(__VA_ARGS__); static const Name Constant; };
STAND_IN(FVector, ZeroVector, double, double, double)
STAND_IN(FVector2D, ZeroVector, double, double)
STAND_IN(FVector4, Unused, double, double, double, double)
STAND_IN(FPlane, Unused, double, double, double, double)
STAND_IN(FRotator, ZeroRotator, double, double, double)
STAND_IN(FQuat, Identity, double, double, double, double)
STAND_IN(FTransform, Identity, FQuat, FVector, FVector)
STAND_IN(FMatrix, Identity, FPlane, FPlane, FPlane, FPlane)
STAND_IN(FColor, Black, uint8, uint8, uint8, uint8)
STAND_IN(FLinearColor, Black, float, float, float, float)
STAND_IN(FIntPoint, ZeroValue, int32, int32)
STAND_IN(FIntVector, ZeroValue, int32, int32, int32)
STAND_IN(FGuid, Unused, unsigned, unsigned, unsigned, unsigned)
STAND_IN(FDateTime, Unused, int64)
STAND_IN(FTimespan, Unused, int64)
