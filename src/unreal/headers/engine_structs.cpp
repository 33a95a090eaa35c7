// Structs of the engine that projects often hold or extend, and that have no type in <waybill/unreal.hpp>.
#include "unreal/headers/project.hpp"

namespace waybill::unreal {

std::string_view engine_structs() {
  return R"(
USTRUCT() struct FMargin {
  UPROPERTY() float Left = 0; UPROPERTY() float Top = 0; UPROPERTY() float Right = 0; UPROPERTY() float Bottom = 0;
};
USTRUCT() struct FSlateColor { FSlateColor(); UPROPERTY() FLinearColor SpecifiedColor; UPROPERTY() FString ColorUseRule; };
USTRUCT() struct FFilePath { UPROPERTY() FString FilePath; };
USTRUCT() struct FDirectoryPath { UPROPERTY() FString Path; };
USTRUCT() struct FGameplayTag { UPROPERTY() FName TagName; };
USTRUCT() struct FGameplayTagContainer {
  UPROPERTY() TArray<FGameplayTag> GameplayTags; UPROPERTY() TArray<FGameplayTag> ParentTags;
};
USTRUCT() struct FDataTableRowHandle { UPROPERTY() UDataTable* DataTable; UPROPERTY() FName RowName; };
USTRUCT() struct FBox { UPROPERTY() FVector Min; UPROPERTY() FVector Max; UPROPERTY() bool IsValid; };
USTRUCT() struct FBox2D { UPROPERTY() FVector2D Min; UPROPERTY() FVector2D Max; UPROPERTY() bool bIsValid; };
USTRUCT() struct FBoxSphereBounds {
  UPROPERTY() FVector Origin; UPROPERTY() FVector BoxExtent; UPROPERTY() double SphereRadius;
};
USTRUCT() struct FIntRect { UPROPERTY() FIntPoint Min; UPROPERTY() FIntPoint Max; };
USTRUCT() struct FFloatInterval { UPROPERTY() float Min; UPROPERTY() float Max; };
USTRUCT() struct FInt32Interval { UPROPERTY() int32 Min; UPROPERTY() int32 Max; };
USTRUCT() struct FFrameNumber { UPROPERTY() int32 Value = 0; };
USTRUCT() struct FFrameRate { UPROPERTY() int32 Numerator; UPROPERTY() int32 Denominator; };
USTRUCT() struct FRandomStream { UPROPERTY() int32 InitialSeed = 0; UPROPERTY() int32 Seed = 0; };
USTRUCT() struct FVector { UPROPERTY() double X; UPROPERTY() double Y; UPROPERTY() double Z; };
)";
}

}  // namespace waybill::unreal
