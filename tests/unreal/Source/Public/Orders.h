#pragma once

#include "Weapons.h"
#include "Orders.generated.h"

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FOrderDone, bool, bSucceeded);

UCLASS(Abstract, EditInlineNew)
class ARENA_API UOrder : public UObject
{
	GENERATED_BODY()

public:
	UPROPERTY(BlueprintReadWrite) int64 Id = INDEX_NONE;
	UPROPERTY() FOrderDone Done;
	UPROPERTY(BlueprintReadWrite) FName Issuer;
};

UCLASS()
class ARENA_API UMove final : public UOrder, public IInterruptible
{
	GENERATED_BODY()

public:
	UMove() { Id = 0; }

	UFUNCTION(BlueprintCallable, meta = (DefaultToSelf = "Who"))
	void Run(AActor* Who, FVector To = FVector(1, 2, 3));

	UPROPERTY(BlueprintReadWrite) TArray<FVector> Path;
	UPROPERTY(BlueprintReadWrite) float Speed = GetDefaultSpeed();
	UPROPERTY(BlueprintReadWrite) FNavAgentProperties Agent;
#if WITH_EDITORONLY_DATA
	UPROPERTY() FString Note = TEXT("say \"go\"") TEXT("\u00e9");
#endif
#if 0
	UPROPERTY() int32 Retired;
#endif
};

UCLASS()
class ARENA_API APlanner : public AActor
{
	GENERATED_BODY()

public:
	APlanner();

	UPROPERTY(Instanced) TArray<TObjectPtr<UOrder>> Orders;
	UPROPERTY() FWeaponRow Weapon;
	UPROPERTY() int32 Lanes[3] = {1, 2};
};
