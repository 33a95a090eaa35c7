#pragma once

#include "CoreMinimal.h"
#include "Engine/DataTable.h"
#include "Weapons.generated.h"

#define WEAPON_NOTE(Text) \
	USTRUCT() struct FFromAMacro {};

/** How a weapon fires. */
UENUM(BlueprintType)
enum class EFireMode : uint8
{
	Single UMETA(DisplayName = "One, then (wait)"),
	Burst = 3,
	Auto UMETA(Hidden),
};

UENUM()
namespace ESlot
{
	enum Type
	{
		Hand = 1 << 0,
		Back = 1 << 1,
		Both = Hand | Back UMETA(Hidden)
	};
}

/**
 * One row of the weapons' table.
 */
USTRUCT(BlueprintType, meta = (ToolTipFormat = "};", Tags = ("a", "b")))
struct ARENA_API FWeaponRow : public FTableRowBase
{
	GENERATED_BODY()

	FWeaponRow() : Range(1.5e3f) { Magazine = 6 * 5; }
	explicit FWeaponRow(int32 Rounds) : Range(0), Magazine(Rounds) {}

	/** Shown in the shop. */
	UPROPERTY(EditAnywhere, Category = "Shop|Text")
	FText Title;

	UPROPERTY(EditAnywhere) EFireMode Mode = EFireMode::Burst;
	UPROPERTY(EditAnywhere) TEnumAsByte<ESlot::Type> Slot = ESlot::Back;
	UPROPERTY(EditAnywhere) float Range;  // In centimetres.
	UPROPERTY(EditAnywhere) int32 Magazine;
	UPROPERTY(EditAnywhere) uint8 bSilent : 1 = true;
	UPROPERTY(EditAnywhere) FVector Muzzle{40, 0, 8};
	UPROPERTY(EditAnywhere) FColor Tracer = FColor(255, 128, 0);
	UPROPERTY(EditAnywhere) TObjectPtr<class UStaticMesh> Mesh = nullptr;
	UPROPERTY(EditAnywhere) TMap<FIntPoint, float> Spread;
	UPROPERTY(EditAnywhere) FMargin Padding;

	int32 NotAProperty = 7;
	bool IsEmpty() const { return Magazine == 0 && TEXT("}")[0] != '}'; }
};
